import type { Agent } from '../agent.ts';
import { AGENT_ID } from './identity.ts';
import { launcher } from './launcher.ts';
import { transcripts } from './transcript.ts';
import { createWire } from './wire.ts';

export const gemini: Agent = { id: AGENT_ID, name: 'Gemini CLI', wire: createWire(), transcripts, launcher };
