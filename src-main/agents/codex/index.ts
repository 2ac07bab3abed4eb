import type { Agent } from '../agent.ts';
import { AGENT_ID } from './identity.ts';
import { launcher } from './launcher.ts';
import { transcripts } from './transcript.ts';
import { wire } from './wire.ts';

export const codex: Agent = { id: AGENT_ID, name: 'Codex', wire, transcripts, launcher };
