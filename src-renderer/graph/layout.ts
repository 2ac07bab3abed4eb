import type { GraphEdge, SessionGraph } from '../../src-shared/graph.ts';
import { type FoldOptions, foldGraph, type Row } from './fold.ts';

export const ROW_HEIGHT = 46;
export const LABEL_WIDTH = 420;
const WIDE_LANE = 64;
/** Later lanes stand closer, so that dozens of subagents still fit beside each other. */
const NARROW_LANE = 20;
const WIDE_LANES = 3;
/** A longer arc has its middle off screen, so its value is written at its target. */
const SHORT_ARC_ROWS = 9;

export type PlacedRow = Row & { lane: number; x: number; y: number };

export interface PlacedEdge extends GraphEdge {
  /** How far a value's arc swings to the left of the rows. */
  bend: number;
  long: boolean;
}

export interface Layout {
  rows: PlacedRow[];
  edges: PlacedEdge[];
}

const laneX = (lane: number): number =>
  Math.min(lane, WIDE_LANES) * WIDE_LANE + Math.max(0, lane - WIDE_LANES) * NARROW_LANE;

/**
 * Time runs down, a row for each event. The main agent has lane 0 and each subagent the next in order of appearance.
 * A position depends only on what came before it, so appending moves nothing.
 */
export function layOut(graph: SessionGraph, options?: FoldOptions): Layout {
  const actors = new Set([null, ...graph.nodes.map((node) => node.actor)]);
  const lanes = new Map([...actors].map((actor, lane) => [actor, lane]));
  const folded = foldGraph(graph, options);
  const rows = folded.rows.map((row, index): PlacedRow => {
    const lane = lanes.get(row.actor) ?? 0;
    return { ...row, lane, x: laneX(lane), y: index * ROW_HEIGHT };
  });

  const indexes = new Map(rows.map((row, index) => [row.id, index]));
  const edges = folded.edges.map((edge): PlacedEdge => {
    const span = Math.abs((indexes.get(edge.target) ?? 0) - (indexes.get(edge.source) ?? 0));
    return { ...edge, bend: 84 + 5 * Math.min(span, SHORT_ARC_ROWS), long: span > SHORT_ARC_ROWS };
  });
  return { rows, edges };
}

/** How far the first of the `watched` rows that both layouts have has moved down between them. */
export function driftOf(watched: PlacedRow[], next: Layout): number {
  const positions = new Map(next.rows.map((row) => [row.id, row.y]));
  // A fold can keep its id and change its size, so an event is the better anchor.
  for (const row of watched.toSorted((a, b) => Number(a.type === 'fold') - Number(b.type === 'fold'))) {
    const y = positions.get(row.id);
    if (y !== undefined) return y - row.y;
  }
  return 0;
}
