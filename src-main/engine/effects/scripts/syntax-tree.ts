// What the readers of Python and PowerShell both need of a Lezer tree.
import type { SyntaxNode, Tree } from '@lezer/common';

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

/** A parser recovers from an error, so the rest of such a tree is still worth reading. */
export const hasErrors = (tree: Tree): boolean => someNode(tree, ({ type }) => type.isError);
