import type { Agent } from '../agent.ts';
import { AGENT_ID } from './identity.ts';
import { launcher } from './launcher.ts';
import { transcripts } from './transcript.ts';
import { wire } from './wire.ts';

export const claudeCode: Agent = { id: AGENT_ID, name: 'Claude Code', wire, transcripts, launcher };
