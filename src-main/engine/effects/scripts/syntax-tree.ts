// What the readers of Python and PowerShell both need of a Lezer tree.
import type { SyntaxNode, Tree } from '@lezer/common';
import type { LRParser } from '@lezer/lr';
import { recoveryCounter } from '../limits.ts';

/** Undefined if the text is not valid. */
export function parseIfValid(parser: LRParser, text: string): Tree | undefined {
  try {
    return parser.configure({ strict: true }).parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** As much as can be made of the text, valid or not. */
export function parseTolerantly(parser: LRParser, text: string): Tree {
  const countRecovery = recoveryCounter();
  const parse = parser.startParse(text);
  for (;;) {
    const tree = parse.advance();
    if (tree) return tree;
    if ('recovering' in parse && parse.recovering) countRecovery();
  }
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

export function someNode(tree: Tree, test: (node: SyntaxNode) => boolean): boolean {
  const cursor = tree.cursor();
  do if (test(cursor.node)) return true;
  while (cursor.next());
  return false;
}

export const hasErrors = (tree: Tree): boolean => someNode(tree, ({ type }) => type.isError);
