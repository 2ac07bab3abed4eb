import type { Agent } from '../agent.ts';
import { wiring } from './wiring.ts';

export const claudeDesktop: Agent = {
  id: 'claude-desktop',
  name: 'Claude Desktop',
  programs: [],
  providers: ['anthropic'],
  wiring,
};
