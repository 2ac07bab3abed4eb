import type { Program, Role, Usage } from './program-table.ts';
import { type Argument, literal, partOf } from './text.ts';

export interface Assigned {
  role: Role;
  value: Argument;
  /** Absent for an operand. */
  flag?: string;
}

export interface ParsedArguments {
  /** The program's usage, as changed by the flags that were given. */
  usage: Usage;
  assigned: Assigned[];
  /** A subcommand or wrapped command with its arguments, or the arguments of a script. */
  rest: Argument[];
}

/** After an operand in one of these roles, flags belong to something else. */
const ENDS_OPTIONS: ReadonlySet<Role | undefined> = new Set(['command', 'script', 'remote_command'] as const);

/** Sorts a program's arguments by the role that its table entry gives them. */
export function parseArguments(program: Program, given: Argument[]): ParsedArguments {
  const { options, operands: roles = [] } = program.usage;
  const pending = given.toReversed();
  const first = given[0];
  if (first && program.skips?.includes(first.text)) pending.pop();
  if (program.bare_flags && first && !first.text.startsWith('-'))
    pending.splice(-1, 1, partOf(first, `-${first.text}`));

  const flags = new Set<string>();
  const values: { flag: string; value: Argument }[] = [];
  const operands: Argument[] = [];
  const take = (flag: string, attached: Argument | undefined): void => {
    flags.add(flag);
    const role = options.get(flag);
    if (role === 'pair' || role === 'named_file') pending.pop();
    const value = attached ?? (role && pending.pop());
    if (value) values.push({ flag, value });
  };

  let optionsEnded = false;
  for (let word = pending.pop(); word; word = pending.pop()) {
    const { text } = word;
    const equals = text.indexOf('=');
    if (!optionsEnded && text === '--') optionsEnded = true;
    else if (equals > 0 && options.has(text.slice(0, equals + 1))) {
      take(text.slice(0, equals + 1), partOf(word, text.slice(equals + 1)));
    } else if (optionsEnded || !(/^-./.test(text) || options.has(text))) {
      if (program.subcommands || ENDS_OPTIONS.has(roleAt(roles, operands.length))) {
        pending.push(word);
        break;
      }
      operands.push(word);
    } else if (options.has(text)) take(text, undefined);
    else if (text.startsWith('--') || options.has(text.slice(0, Math.max(equals, 0)))) {
      take(equals < 0 ? text : text.slice(0, equals), equals < 0 ? undefined : partOf(word, text.slice(equals + 1)));
    } else {
      // Short flags run together, and the first that takes a value takes what is left.
      for (let index = 1; index < text.length; index++) {
        const flag = `-${text[index]}`;
        const attached = options.has(flag) && index + 1 < text.length ? partOf(word, text.slice(index + 1)) : undefined;
        take(flag, attached);
        if (options.has(flag)) break;
      }
    }
  }

  const usage = usageWith(program, flags);
  const rest = pending.reverse();
  if (!program.subcommands && !ENDS_OPTIONS.has(roleAt(usage.operands ?? [], operands.length))) {
    for (const word of rest.splice(0)) operands.push(word);
  }
  return { usage, assigned: [...assignValues(usage, values), ...assignOperands(usage, operands)], rest };
}

export function valuesOf(assigned: Assigned[], role: Role): Argument[] {
  return assigned.filter((each) => each.role === role).map(({ value }) => value);
}

function roleAt(roles: Role[], index: number): Role | undefined {
  return roles[Math.min(index, roles.length - 1)];
}

function usageWith({ usage, when }: Program, flags: Set<string>): Usage {
  let result = usage;
  for (const { flags: triggers, usage: changes } of when) {
    if (!triggers.some((flag) => flags.has(flag))) continue;
    const options = changes.options.size > 0 ? new Map([...result.options, ...changes.options]) : result.options;
    result = { ...result, ...changes, options, traits: [...(result.traits ?? []), ...(changes.traits ?? [])] };
  }
  return result;
}

/** The value of an unlisted `--flag=value` is treated as a guess only where the operands are. */
function assignValues({ options, operands }: Usage, values: { flag: string; value: Argument }[]): Assigned[] {
  const unlisted = operands?.at(-1) === 'assumed' ? 'assumed' : 'text';
  return values.map(({ flag, value }) => ({ role: options.get(flag) ?? unlisted, value, flag }));
}

function assignOperands(usage: Usage, given: Argument[]): Assigned[] {
  const roles = (usage.operands ?? []).map((role) => (usage.in_place && role === 'read' ? 'write' : role));
  // BSD sed wants a backup suffix after `-i`, which is mostly empty.
  const operands = usage.in_place && given[0]?.text === '' ? given.slice(1) : given;
  const assigned = operands.map((value, index) => {
    const isLast = index > 0 && index === operands.length - 1;
    return { role: (isLast ? usage.last : undefined) ?? roleAt(roles, index) ?? 'text', value };
  });
  const role = roles.at(-1);
  if (role && usage.default !== undefined && operands.length < roles.length) {
    assigned.push({ role, value: { ...literal(usage.default), written: usage.default } });
  }
  return assigned;
}
