import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { changesBetween } from '../../src-main/engine/graph.ts';
import { findIn } from '../../src-renderer/graph/filters.ts';
import { layOut, ROW_HEIGHT, sliceOf } from '../../src-renderer/graph/layout.ts';
import { applyUpdate } from '../../src-shared/graph.ts';
import { anySession, flow, sessionOf } from './graphs.ts';

test('an earlier graph and its update make the later graph', async () => {
  await fc.assert(
    fc.property(anySession, fc.nat(200), (later, cut) => {
      const known = later.nodes.slice(0, cut);
      const earlier = sessionOf(known.length, (index) => ({ ...known[index], severity: null }));
      const update = { ...changesBetween(earlier, later), revision: 'r', is_whole: false };
      expect(applyUpdate(earlier, update)).toEqual(later);
      expect(update.nodes).toHaveLength(later.nodes.length - known.filter((node) => node.severity === null).length);
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('all that fails the filter or the search folds', () => {
  const graph = sessionOf(20);
  const found = findIn(graph, 'calls', { text: 'step', event_ids: ['e4', 'e5', 'e11'] });
  const { rows } = layOut(graph, { matches: found.ids });
  expect(rows.map((row) => row.id)).toEqual(['fold:e0', 'e5', 'fold:e6', 'e11', 'fold:e12']);
});

test('a slice keeps both ends of a value that passes through it', () => {
  const layout = layOut(sessionOf(100, undefined, [flow(2, 90, 'passing'), flow(3, 9, 'above')]));
  const { rows, edges } = sliceOf(layout, 50 * ROW_HEIGHT, 51 * ROW_HEIGHT);
  expect(rows.map((row) => row.id)).toEqual(['e2', 'e49', 'e50', 'e51', 'e52', 'e90']);
  expect(edges.map((edge) => edge.label).filter(Boolean)).toEqual(['passing']);
});
