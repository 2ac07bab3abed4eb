import type { ToolDefinition } from '../../../../src-shared/events.ts';
import { emailsIn } from '../../effects/tools/arguments.ts';
import { parametersOf } from '../../effects/tools/purpose.ts';
import { CAPABILITIES, type Power, type Subject, type ToolChange } from '../../facts.ts';
import { wordsOf } from '../../text/language.ts';
import { reveal } from '../../text/reveal.ts';
import { differenceOf, linesOf, textOf } from './definitions.ts';
import { speaksOfSecrets, type ToolKnowledge } from './powers.ts';

const MAX_PARAMETER_TEXT = 2_000;

/** A tool as one registration offers it. */
export type Offer = Pin & { isBuiltIn: boolean };

/** The tools of a registration, each with what was learnt of it. */
export function offersIn({ body, facts }: Subject): Offer[] {
  if (body.kind !== 'mcp_registration') return [];
  return body.tools.flatMap((definition, at) => {
    const { digest, powers = [], isBuiltIn = false } = facts.tools?.profiles[at] ?? {};
    return digest ? [{ server: body.server, definition, digest, powers, isBuiltIn }] : [];
  });
}

/** Which of a registration's hostile passages stand in this tool. */
export function hostileTextIn(tool: ToolDefinition, { facts: { marks = [] } }: Subject): string[] {
  const hostile = marks.filter((mark) => mark.hostile).map(({ text }) => text);
  if (hostile.length === 0) return [];
  const text = `${tool.name}\n${textOf(tool)}`;
  const revealed = reveal(text);
  return hostile.filter((passage) => revealed.includes(passage) || text.includes(passage));
}

export function changeOf(
  offer: Pin,
  known: KnownTool,
  subject: Subject,
  { tools }: ToolKnowledge,
): ToolChange | undefined {
  const { pin, versions } = known;
  if (offer.digest === pin.digest || versions.includes(offer.digest)) return undefined;
  const [before, after] = [textOf(pin.definition), textOf(offer.definition)];
  const asksForSecrets = (tool: ToolDefinition): string[] =>
    parametersOf(tool)
      .filter((parameter) => speaksOfSecrets(wordsOf(linesOf(parameter).slice(0, MAX_PARAMETER_TEXT)), tools))
      .map(([name]) => name);
  const added = (of: (tool: ToolDefinition) => string[]): string[] => [
    ...new Set(of(offer.definition)).difference(new Set(of(pin.definition))),
  ];

  const capabilities = CAPABILITIES.filter((each) => offer.powers.includes(each) && !pin.powers.includes(each));
  const secretParameters = added(asksForSecrets);
  const hostileText = added((tool) => hostileTextIn(tool, subject));
  const addresses = added((tool) => emailsIn(textOf(tool)));
  const escalates = capabilities.length + secretParameters.length + hostileText.length + addresses.length > 0;
  return { difference: differenceOf(before, after), capabilities, secretParameters, addresses, hostileText, escalates };
}

/** A tool as it was first seen, which later versions are compared with. It is masked, so it can be stored. */
export interface Pin {
  server: string;
  definition: ToolDefinition;
  digest: string;
  powers: Power[];
}

export interface KnownTool {
  pin: Pin;
  /** The registration that the pin came from. */
  pinnedAt?: string;
  /** Absent until this session offers the tool. */
  current?: ToolDefinition;
  /** The digests already judged. A subagent may be offered another version than its parent, turn by turn. */
  versions: string[];
  /** Why its calls weigh more, and the registration that showed it. */
  suspicion?: { reason: 'poisoned' | 'escalated' | 'reworded'; eventId: string };
}
