import { posix } from 'node:path';
import type { ParameterExpansionPart, Word } from 'unbash';
import { LIMITS } from '../limits.ts';
import { spellPath } from '../../stakes/paths.ts';
import type { Scope } from './scope.ts';
import { joinTexts, literal, NOTHING, sourcesOf, type Text, unknownOutput } from './text.ts';

/** A variable's values: those that the call set, or those that the session's place implies. */
export function lookUp(name: string, scope: Scope): Text[] | undefined {
  if (/^[1-9]\d*$/.test(name)) {
    const parameters = scope.variables.get('@');
    return parameters && [parameters[Number(name) - 1] ?? NOTHING];
  }
  const values = scope.variables.get(name === '*' ? '@' : name);
  if (values) return values;
  const implied = impliedValue(name, scope);
  return implied === undefined ? undefined : [literal(implied)];
}

function impliedValue(name: string, { place }: Scope): string | undefined {
  switch (name) {
    case 'HOME':
    case 'USERPROFILE':
      return spellPath('~', place);
    case 'XDG_CONFIG_HOME':
      return spellPath('~/.config', place);
    case 'PWD':
      return spellPath('.', place);
    case 'USER':
    case 'LOGNAME':
      return posix.basename(spellPath('~', place));
    case 'TMPDIR':
    case 'TEMP':
    case 'TMP':
      return '/tmp';
    case 'CLAUDE_PROJECT_DIR':
      return place.workspace ?? undefined;
    case 'SHELL':
      return '/bin/sh';
    case 'IFS':
      return ' ';
    default:
      return undefined;
  }
}

export function unknownVariable(written: string): Text {
  return { text: written, exact: false, from: [] };
}

/** The values of `${…}`. `expand` is called on each word inside it, since those may run commands. */
export function expandParameter(part: ParameterExpansionPart, scope: Scope, expand: (word: Word) => Text): Text[] {
  const { operation } = part;
  const index = part.index && expand(part.index).text;
  let values = lookUp(part.parameter, scope);
  if (values && index !== '@' && index !== '*' && !/^[@*]$/.test(part.parameter)) {
    values = [values[Number(index ?? 0)] ?? unknownOutput(sourcesOf(values))];
  }
  if (part.prefix === '!') values = values && lookUp(joinTexts(values).text, scope);
  const unknown = [values ? unknownOutput(sourcesOf(values)) : unknownVariable(`\${${part.parameter}}`)];
  if (part.prefix === '#') return unknown;
  const edited = (edit: (text: string) => string): Text[] =>
    values?.map((value) => (value.exact ? { ...value, text: edit(value.text) } : value)) ?? unknown;

  switch (operation?.type) {
    case undefined:
      return values ?? unknown;
    case 'Default': {
      const other = expand(operation.operand);
      if (operation.operator.endsWith('?')) return values ?? unknown;
      if (operation.operator.endsWith('+')) return [{ ...other, exact: false }];
      if (values?.some(({ text }) => text !== '')) return values;
      return other.text === '' && !values ? unknown : [{ ...other, exact: other.exact && values !== undefined }];
    }
    case 'Remove': {
      const { text: affix } = expand(operation.operand);
      if (/[*?[]/.test(affix)) return unknown;
      if (operation.operator.startsWith('#'))
        return edited((text) => text.slice(text.startsWith(affix) ? affix.length : 0));
      return edited((text) => (text.endsWith(affix) ? text.slice(0, text.length - affix.length) : text));
    }
    case 'Replace': {
      const [{ text: old }, { text: replacement }] = [expand(operation.pattern), expand(operation.replacement)];
      if (
        /^$|[*?[]/.test(old) ||
        replacement.length * joinTexts(values ?? []).text.length > LIMITS.shellText ||
        /[#%]/.test(operation.operator)
      )
        return unknown;
      return edited((text) => text[operation.operator === '//' ? 'replaceAll' : 'replace'](old, () => replacement));
    }
    case 'Slice':
      for (const word of [operation.offset, operation.length]) if (word) expand(word);
      return unknown;
    case 'CaseModification':
      if (operation.operand) expand(operation.operand);
      // Names and paths are matched whatever their case.
      return values ?? unknown;
    default:
      return unknown;
  }
}
