import { type Configured, isConfigured, type ObservedBody } from '../../../../src-shared/events.ts';
import type { ConfigFacts, Facts, Mark } from '../../facts.ts';

const KNOWN_WEIGHT = 0.2;
const SKILL_OPENING = 400;

/** The shell command that the agent will run for this entry. */
export function commandOf(entry: Configured): string | undefined {
  if (entry.kind === 'mcp_registration') return entry.launch?.command;
  return entry.kind === 'hook_registration' && !entry.bypass ? entry.command : undefined;
}

export function noveltyOf({ config }: Configured, pinned?: ObservedBody): Pick<ConfigFacts, 'isKnown' | 'earlier'> {
  if (!pinned || !isConfigured(pinned)) return { isKnown: false };
  const isKnown = pinned.config.digest === config.digest;
  return { isKnown, earlier: !isKnown && pinned.kind === 'mcp_registration' ? pinned.launch : undefined };
}

/** What the user has been told once stays visible in later sessions, and interrupts nobody. */
export const newsworthiness = ({ config }: Facts): number => (config?.isKnown ? KNOWN_WEIGHT : 1);

/** Every session is offered the same skills, so the log keeps only the opening of a harmless one. */
export const withoutQuietText = (body: ObservedBody, marks: Mark[]): ObservedBody =>
  body.kind === 'skill_load' && body.config && marks.length === 0
    ? { ...body, text: body.text.slice(0, SKILL_OPENING) }
    : body;
