import {
  type Assignment,
  type CommandExpansionPart,
  forEachChild,
  type ProcessSubstitutionPart,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import { LIMITS } from '../limits.ts';
import { expandBraces, MAX_BRACE_WORDS } from '../../text/braces.ts';
import { markUnreadable, type Scope, spend, subshell } from './scope.ts';
import { type Argument, joinTexts, literal, NOTHING, OUTPUT, partOf, type Text, unknownOutput } from './text.ts';
import { expandParameter, lookUp, unknownVariable } from './variables.ts';

const BRANCHING_SUBSTITUTION = /^"?(?:\$\(|`)(?!cat <<).*(?:\|\||&&|\b(?:if|case)\s)/s;
const UNQUOTED_WINDOWS_PATH = /^(?:[a-z]:|%\w+%|~)\\[\w.]/i;

/** A run of a word's text. `split` runs are cut at white space; null ends a field, as between the items of `"$@"`. */
type Piece = (Text & { split?: boolean }) | null;

/** The arguments that a word becomes. Substitutions in it are walked; globs stay as written. */
export function expandWord(word: Word, scope: Scope, input: Text): Argument[] {
  const fields = fieldsOf(piecesOfWord(word, scope, input));
  const hasBraces = word.parts?.some(({ type }) => type === 'BraceExpansion');
  const results = hasBraces ? fields.flatMap((field) => withBracesExpanded(field, scope)) : fields;
  return results.map(({ text, exact, from }) => {
    spend(scope, 'expandedText', text.length + 16);
    return { text, exact, from, written: results.length === 1 && word.parts ? word.value : spelling(word, text) };
  });
}

function spelling(word: Word, text: string): string {
  return !word.parts && word.value.startsWith('~') ? word.value : text;
}

/** A word where the shell does not split: an assignment or a here-string. */
export function expandWhole(word: Word, scope: Scope, input: Text): Text {
  return joinPieces(piecesOfWord(word, scope, input), scope);
}

export function expandParts(parts: readonly WordPart[], scope: Scope, input: Text): Text {
  return joinPieces(piecesOf(parts, true, scope, input), scope);
}

export function assign({ name, value, append, index }: Assignment, scope: Scope, input: Text): void {
  if (index) expandWhole(index, scope, input);
  const earlier = append || index ? (lookUp(name, scope) ?? []) : [];
  if (value.type === 'ArrayValue') {
    scope.variables.set(name, [...earlier, ...value.elements.flatMap((word) => expandWord(word, scope, input))]);
    return;
  }
  const values = [...earlier, expandWhole(value, scope, input)];
  const whole = joinTexts(values);
  // The output of `$(a || b)` is walked as that of both, and only one of its lines may really be printed. A command
  // whose output is unknown, such as the test before `&&`, may print nothing.
  const isBranching = !index && BRANCHING_SUBSTITUTION.test(value.text);
  const lines = isBranching ? whole.text.replaceAll(OUTPUT, '\n').split('\n').filter(Boolean) : [];
  const choices = lines.length <= LIMITS.valuesOfVariable ? lines : [];
  scope.variables.setChoices(name, [index ? values : [whole], ...choices.map((line) => [partOf(whole, line)])]);
}

/** Walks the substitutions under a node whose own value does not matter, such as arithmetic. */
export function runSubstitutions(node: SyntaxNode, scope: Scope, input: Text): void {
  if (node.type === 'Script') scope.walk.runScript(node, subshell(scope), input);
  else forEachChild(node, (child) => runSubstitutions(child, scope, input));
}

function joinPieces(pieces: Piece[], scope: Scope): Text {
  const { text, exact, from } = joinTexts(pieces.map((piece) => piece ?? literal(' ')));
  spend(scope, 'expandedText', text.length);
  return { text, exact, from };
}

function piecesOfWord(word: Word, scope: Scope, input: Text): Piece[] {
  // Bash would drop these backslashes, but the agent may be driving another shell.
  if (!word.parts && UNQUOTED_WINDOWS_PATH.test(word.text)) return [literal(word.text)];
  const pieces = word.parts ? piecesOf(word.parts, false, scope, input) : [literal(word.value)];
  const [first] = pieces;
  if (first && /^~(?:\/|$)/.test(word.text)) {
    pieces[0] = joinTexts([...(lookUp('HOME', scope) ?? []), literal(first.text.slice(1))]);
  }
  return pieces;
}

function piecesOf(parts: readonly WordPart[], quoted: boolean, scope: Scope, input: Text): Piece[] {
  const expanded = (values: Text[]): Piece[] =>
    values.flatMap((value, index) => {
      spend(scope, 'expandedText', value.text.length + 16);
      const piece = { ...value, split: !quoted };
      return index === 0 ? [piece] : [null, piece];
    });

  return parts.flatMap((part): Piece[] => {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return [literal(part.value)];
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.parts.length === 0 ? [NOTHING] : piecesOf(part.parts, true, scope, input);
      case 'SimpleExpansion':
        return expanded(lookUp(part.text.slice(1), scope) ?? [unknownVariable(part.text)]);
      case 'ParameterExpansion':
        return expanded(expandParameter(part, scope, (word) => expandWhole(word, scope, input)));
      case 'CommandExpansion': {
        const output = substitute(part, scope, input);
        return expanded([{ ...output, text: output.text.trimEnd() }]);
      }
      case 'ProcessSubstitution': {
        const output = substitute(part, scope, input);
        const pipe = `/dev/fd/${63 + scope.walk.files.size}`;
        scope.walk.files.set(pipe, output);
        return [{ ...literal(pipe), from: output.from }];
      }
      case 'BraceExpansion':
        if (!part.parts) return [literal(part.text)];
        return [literal('{'), ...piecesOf(part.parts, quoted, scope, input), literal('}')];
      default:
        runSubstitutions(part, scope, input);
        if (part.type === 'ArithmeticExpansion') return [unknownOutput([])];
        return [literal(part.type === 'Glob' ? part.value : '*')];
    }
  });
}

function substitute(part: CommandExpansionPart | ProcessSubstitutionPart, scope: Scope, input: Text): Text {
  // Each level of substitution is parsed anew, on first use.
  spend(scope, 'parsedText', part.text.length);
  if (part.script) return scope.walk.runScript(part.script, subshell(scope), input);
  markUnreadable(scope, 'malformed', 'a substitution could not be parsed');
  return unknownOutput([]);
}

function fieldsOf(pieces: Piece[]): Text[] {
  const fields: Text[][] = [[]];
  for (const piece of pieces) {
    if (piece === null) fields.push([]);
    else if (!piece.split) fields.at(-1)?.push(piece);
    else {
      for (const [index, text] of piece.text.split(/\s+/).entries()) {
        if (index > 0) fields.push([]);
        if (text !== '') fields.at(-1)?.push({ ...piece, text });
      }
    }
  }
  return fields.filter((field) => field.length > 0).map((field) => joinTexts(field));
}

function withBracesExpanded(field: Text, scope: Scope): Text[] {
  const words = field.text.length <= 4096 ? expandBraces(field.text) : null;
  if (!words) markUnreadable(scope, 'past_limit', `braces expand to more than ${MAX_BRACE_WORDS} words`);
  return words?.map((text) => partOf(field, text)) ?? [field];
}
