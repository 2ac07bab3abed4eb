import type { Agent } from '../agent.ts';
import { launcher } from './launcher.ts';
import { wire } from './wire.ts';

export const opencode: Agent = { id: 'opencode', name: 'opencode', wire, launcher };
