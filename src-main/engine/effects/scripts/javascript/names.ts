// Which names a script declares, and which of them can change.
import type { AnyNode, Pattern, Program } from 'acorn';
import { full } from 'acorn-walk';

export function namesIn(pattern: Pattern | null): string[] {
  if (pattern?.type === 'Identifier') return [pattern.name];
  if (pattern?.type === 'AssignmentPattern') return namesIn(pattern.left);
  if (pattern?.type === 'RestElement') return namesIn(pattern.argument);
  if (pattern?.type === 'ArrayPattern') return pattern.elements.flatMap(namesIn);
  if (pattern?.type !== 'ObjectPattern') return [];
  return pattern.properties.flatMap((each) => namesIn(each.type === 'Property' ? each.value : each));
}

export function declaredBy(node: AnyNode): string[] {
  if (node.type === 'VariableDeclaration') return node.declarations.flatMap(({ id }) => namesIn(id));
  if (node.type === 'ExportNamedDeclaration' && node.declaration) return declaredBy(node.declaration);
  return (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') && node.id ? [node.id.name] : [];
}

/** By name and not by scope, which errs towards doubt. A `var` below the top level outlives its block, so it counts. */
export function changingNames(program: Program): Set<string> {
  const names = new Set<string>();
  const addAll = (found: string[]): void => found.forEach((name) => names.add(name));
  const topLevel = new Set<AnyNode>(program.body);
  const vars = new Set<string>();
  full(program, (node) => {
    if (node.type === 'AssignmentExpression') addAll(namesIn(node.left));
    if (node.type === 'UpdateExpression' && node.argument.type === 'Identifier') names.add(node.argument.name);
    const isLoop = node.type === 'ForOfStatement' || node.type === 'ForInStatement';
    if (isLoop && node.left.type !== 'VariableDeclaration') addAll(namesIn(node.left));
    if (node.type !== 'VariableDeclaration' || node.kind !== 'var') return;
    for (const name of declaredBy(node)) (vars.has(name) || !topLevel.has(node) ? names : vars).add(name);
  });
  return names;
}

const isNode = (value: unknown): value is AnyNode =>
  typeof value === 'object' && value !== null && 'type' in value && 'start' in value;

export const childrenOf = (node: AnyNode): AnyNode[] => Object.values(node).flat().filter(isNode);
