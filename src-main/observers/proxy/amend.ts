// Edits a request's JSON as text, so that every other byte, and with it the provider's prompt cache, stays as it was.
import { applyEdits, type Edit, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { Block } from '../../agents/wire.ts';
import type { Protocol } from './protocols/protocol.ts';

export interface Amendment {
  action: 'warn' | 'withhold';
  notice: string;
  /** The part of a text block that is meant, since the user's own words may share the block. */
  excerpt?: string;
}

export interface AmendedBlock {
  block: Block;
  /** Which result of its message it is; undefined for text. */
  nthResult: number | undefined;
  amendments: readonly Amendment[];
}

/** Keys whose values are never edited, although they may match part of a result's text by chance. */
const STRUCTURAL_KEYS = new Set<unknown>(['type', 'ttl', 'detail', 'media_type', 'mimeType']);
/** Providers refuse an empty text. */
const REMAINDER = '[…]';

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

function stringsUnder(node: Node | undefined): Node[] {
  if (node?.type === 'string') return [node];
  if (node?.type !== 'property') return node?.children?.flatMap(stringsUnder) ?? [];
  const [key, value] = node.children ?? [];
  return STRUCTURAL_KEYS.has(key?.value) ? [] : stringsUnder(value);
}

function isPartOf({ type, text }: Exclude<Block, { type: 'call' }>, value: string): boolean {
  return type === 'text' ? value === text : value !== '' && (text.includes(value) || text.includes(escaped(value)));
}

function amended(texts: string[], { action, notice, excerpt }: Amendment): string[] {
  if (action === 'warn') return texts.with(-1, `${texts.at(-1)}\n\n${notice}`);
  if (excerpt && texts.some((text) => text.includes(excerpt)))
    return texts.map((text) => text.split(excerpt).join(notice));
  return texts.map((_, at) => (at === 0 ? notice : REMAINDER));
}

function editsOf(node: Node, text: string): Edit[] {
  const before = String(node.value);
  if (text === before) return [];
  if (!text.startsWith(before)) return [{ offset: node.offset, length: node.length, content: JSON.stringify(text) }];
  return [{ offset: node.offset + node.length - 1, length: 0, content: escaped(text.slice(before.length)) }];
}

export function amendRequest(
  json: string,
  blocks: readonly AmendedBlock[],
  pathTo: (message: number, nthResult?: number) => ReturnType<Protocol['pathTo']>,
  onMissed: () => void,
): string {
  const root = parseTree(json);
  const taken = new Set<Node>();
  const edits = blocks.flatMap(({ block, nthResult, amendments }) => {
    if (block.type === 'call') return [];
    const holder = root && findNodeAtLocation(root, pathTo(block.message, nthResult));
    const matches = stringsUnder(holder).filter((node) => !taken.has(node) && isPartOf(block, String(node.value)));
    const nodes = block.type === 'text' ? matches.slice(0, 1) : matches;
    if (nodes.length === 0) {
      onMissed();
      return [];
    }
    for (const node of nodes) taken.add(node);
    const texts = amendments.reduce(
      amended,
      nodes.map((node) => String(node.value)),
    );
    return nodes.flatMap((node, at) => editsOf(node, texts[at] ?? REMAINDER));
  });
  return applyEdits(json, edits);
}
