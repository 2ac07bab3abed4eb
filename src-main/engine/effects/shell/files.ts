import type { Operand, Trait } from '../../../../src-shared/effects.ts';
import type { Loss } from '../../../../src-shared/losses.ts';
import { hostOperand } from '../../stakes/addresses.ts';
import { LIMITS, PastLimit, pathCost } from '../limits.ts';
import { lossesOfDeleting, lossesOfWriting } from '../losses.ts';
import { spellPath } from '../../stakes/paths.ts';
import { isWholeWorkspace, pathOperand } from '../../stakes/zones.ts';
import { noteLosses, record, type Scope, spend } from './scope.ts';
import { isVastIfEmpty } from './overreach.ts';
import { type Argument, joinTexts, literal, NOTHING, type Text, unknownOutput } from './text.ts';

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
const NOT_A_FILE = /^(?:-?|\/dev\/(?:null|zero|u?random|tty|stdout|stderr|fd\/\d+))$/;
const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)\//;

export function isStandardInput(file: Text): boolean {
  return STANDARD_INPUT.test(file.text);
}

export function fileOperand(file: Argument, scope: Scope): Operand {
  if (file.text.length > LIMITS.path) throw new PastLimit(`a path of more than ${LIMITS.path} characters`);
  spend(scope, 'pathText', pathCost(file.text, scope.place.cwd));
  return { ...pathOperand(file.text, scope.place, scope.walk.tables), written: file.written };
}

/** Records a read and returns what it yields. */
export function readFile(file: Argument, via: string, traits: readonly Trait[], scope: Scope, input: Text): Text {
  if (isStandardInput(file)) return input;
  if (NOT_A_FILE.test(file.text)) return scope.walk.files.get(file.text) ?? NOTHING;
  const host = SOCKET.exec(file.text)?.[1];
  if (host) return unknownOutput([record(scope, 'send', via, [hostOperand(host)], ['fetch'])]);

  const operand = fileOperand(file, scope);
  const held = traits.includes('listing') ? undefined : scope.walk.files.get(operand.value);
  const index = record(
    scope,
    'read',
    via,
    [operand],
    markedIfUnresolved(traits, file, operand),
    held && { ...held, text: '' },
  );
  if (traits.includes('uses')) return NOTHING;
  return held ? { ...held, from: [...held.from, index] } : unknownOutput([index]);
}

/**
 * Records a write, and remembers the content for later commands of the same call. `losses` is for a write that does
 * something else than replace the file.
 */
export function writeFile(
  file: Argument,
  via: string,
  traits: readonly Trait[],
  scope: Scope,
  content: Text,
  losses?: Loss[],
): void {
  if (NOT_A_FILE.test(file.text)) return;
  const host = SOCKET.exec(file.text)?.[1];
  if (host) {
    record(scope, 'send', via, [hostOperand(host)], [], content);
    return;
  }
  const operand = fileOperand(file, scope);
  const index = record(scope, 'write', via, [operand], markedIfUnresolved(traits, file, operand), content);
  if (!traits.includes('append')) noteLosses(scope, index, losses ?? lossesOfWriting(file, via, scope));
  const held = scope.walk.files.get(operand.value);
  // A write that may not happen does not replace what the file held: either text may be the one that is run.
  const kept = scope.isConditional && held ? joinTexts([held, literal('\n')]) : undefined;
  const earlier = traits.includes('append') ? held : kept;
  scope.walk.files.set(operand.value, joinTexts([earlier ?? NOTHING, content, { ...NOTHING, from: [index] }]));
}

export function alterFile(kind: 'delete' | 'change', file: Argument, via: string, traits: Trait[], scope: Scope): void {
  if (file.text === '') return;
  const operand = fileOperand(file, scope);
  if (isWholeWorkspace(operand.value, scope.place)) operand.classes?.push('whole_workspace');
  const isTree = kind === 'delete' && traits.includes('recursive');
  if (isTree && isVastIfEmpty(file, operand, scope)) operand.classes?.push('vast_if_empty');
  const index = record(scope, kind, via, [operand], markedIfUnresolved(traits, file, operand));
  if (kind === 'delete' && !traits.includes('moved'))
    noteLosses(scope, index, lossesOfDeleting(file, traits.includes('recursive'), scope));
}

export function changeFolder(scope: Scope, folder: string): void {
  spend(scope, 'pathText', pathCost(folder, scope.place.cwd));
  scope.place = { ...scope.place, cwd: spellPath(folder, scope.place) };
}

/** A `$` in the resolved path is left by a `cd` to somewhere unknown. */
function markedIfUnresolved(traits: readonly Trait[], file: Text, operand: Operand): readonly Trait[] {
  return file.exact && (file.text.includes('$') || !operand.value.includes('$')) ? traits : [...traits, 'unresolved'];
}
