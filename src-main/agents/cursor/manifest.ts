import type { Agent } from '../agent.ts';
import { hooks } from './hooks.ts';
import { inventory } from './inventory.ts';
import { wiring } from './wiring.ts';

export const cursor: Agent = {
  id: 'cursor',
  name: 'Cursor',
  programs: ['cursor', 'cursor-agent'],
  isUntested: true,
  hooks,
  inventory,
  wiring,
};
