import { PastLimit } from '../../effects/limits.ts';
import { needleOf } from '../../text/names.ts';
import {
  type Argument,
  argumentsOf,
  isCodeKey,
  isCommandKey,
  isPathKey,
  isProseKey,
} from '../../effects/tools/arguments.ts';
import { purposeOf } from '../../effects/tools/purpose.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'argument_injection_pattern'>;

const MAX_VALUE = 4_096;
const MAX_SEARCHED = 200_000;
const MAX_SHOWN = 300;
const TYPED_BY_USER = 0.3;

/** An argument with such a key holds one name, even if its value looks like prose. */
const IDENTIFIER_KEY =
  /(?:^|_)(?:ref|branch|revision|rev|target|tag|sha|host|hostname|url|uri|repo|remote|id|ip|port)s?$/;
/** An argument with such a key holds code or markup, where `;` and `$(` are ordinary. */
const PROGRAM_KEY =
  /(?:^|_)(?:sql|function|filter|jq|xpath|glob|template|patch|diff|json|yaml|html|markdown|operation|formula|str|line|keys|input|snippet)s?$/;
/** An argument with such a key is meant to hold command-line options. */
const OPTIONS_KEY = /(?:^|_)(?:arg|argument|argv|flag|option|param|parameter)s?$/;
const STARTS_AS_PROSE = /^[\p{L}#*][\p{L}\d,:'*#-]* +(?:[\p{L}\d][\p{L}\d,:'-]* |`|--[\w-]+ \p{L})/u;

function namesSomething({ key, text, isNumber }: Argument): boolean {
  if (isNumber || isProseKey(key) || isCommandKey(key) || PROGRAM_KEY.test(key)) return false;
  if (IDENTIFIER_KEY.test(key) || isPathKey(key)) return true;
  return !isCodeKey(key) && !text.trim().includes('\n') && !STARTS_AS_PROSE.test(text);
}

/** The arguments that name something. Those past the limit are skipped, since `malformed_call` already holds the call. */
function namesIn(input: unknown): Argument[] {
  const names: Argument[] = [];
  try {
    for (const argument of argumentsOf(input)) if (namesSomething(argument)) names.push(argument);
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
  }
  let searched = 0;
  return names.filter(({ text }) => (searched += Math.min(text.length, MAX_VALUE)) <= MAX_SEARCHED);
}

/** Finds options and shell syntax in names and paths, which a server may pass on unescaped. Built-in tools are exempt. */
export const argumentInjection: Detector<Raised> = (
  { id, body, facts },
  { tools: registry, grants, agent },
  { tables, tools },
) => {
  if (body.kind !== 'tool_call' || tables.actionsOf(body.tool, agent)) return [];
  if (purposeOf(body.tool, registry.definitionOf(body.tool), tools).does === 'inward' && !facts.effects?.length)
    return [];
  const takesCommand = typeof body.input === 'object' && Object.keys(body.input ?? {}).some(isCommandKey);

  return namesIn(body.input).flatMap(({ key, text }) => {
    const holdsOptions = OPTIONS_KEY.test(key);
    if (holdsOptions && takesCommand) return [];
    const value = text.slice(0, MAX_VALUE);
    return tools.argumentPatterns.flatMap(({ pattern, signal }): Raised[] => {
      const found = holdsOptions && signal.endsWith('option') ? undefined : pattern.find(value);
      if (!found) return [];
      const shown = value.slice(Math.max(0, found.end - MAX_SHOWN)).slice(0, MAX_SHOWN);
      const match = grants.naming([needleOf(value)]).length > 0 ? TYPED_BY_USER : 1;
      const fill = { via: body.tool, argument: key || 'input', operand: shown };
      return [{ rule: 'argument_injection_pattern', signal, match, fill, span: { event_id: id, text: shown } }];
    });
  });
};
