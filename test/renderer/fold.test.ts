import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { eventsOf, foldGraph, ROW_BUDGET } from '../../src-renderer/graph/fold.ts';
import { anySession, flow, sessionOf } from './graphs.ts';

const idsOf = ({ rows }) => rows.map((row) => row.id);

test('a session within the budget is shown whole', () => {
  const graph = sessionOf(ROW_BUDGET);
  expect(idsOf(foldGraph(graph))).toEqual(graph.nodes.map((node) => node.id));
});

test('10,000 events fold to the budget and keep an early alert, a stop and the newest event', () => {
  const special = { 33: { severity: 'critical' }, 4001: { stopped: true } };
  const ids = idsOf(
    foldGraph(sessionOf(10_000, (index) => (index % 10 === 0 ? { kind: 'user_prompt' } : special[index]))),
  );
  expect(ids.length).toBeLessThanOrEqual(ROW_BUDGET);
  expect(ids.length).toBeGreaterThan(ROW_BUDGET - 10);
  expect(ids).toEqual(expect.arrayContaining(['e0', 'e33', 'e4001', 'e9999']));
});

test('every event is in one row, in order, and edges join only rows that exist', async () => {
  await fc.assert(
    fc.property(anySession, fc.integer({ min: 5, max: 120 }), (graph, budget) => {
      const folded = foldGraph(graph, { budget });
      expect(folded.rows.flatMap(eventsOf)).toEqual(graph.nodes);
      expect(folded.rows.length).toBeLessThanOrEqual(budget);
      const ids = new Set(idsOf(folded));
      expect(
        folded.edges.filter(({ source, target }) => source === target || !ids.has(source) || !ids.has(target)),
      ).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('pinned events stay open even when alerts alone exceed the budget', () => {
  const graph = sessionOf(3000, (index) => (index % 3 === 0 ? { severity: 'high' } : {}));
  expect(idsOf(foldGraph(graph, { pinned: new Set(['e100', 'e101']) }))).toEqual(
    expect.arrayContaining(['e100', 'e101']),
  );
});

test('the stretches inside a chain fold, so that its links are neighbours', () => {
  const ids = idsOf(foldGraph(sessionOf(44), { chain: ['e1', 'e20', 'e22', 'e42'] }));
  expect(ids).toEqual(['e0', 'e1', 'fold:e2', 'e20', 'e21', 'e22', 'fold:e23', 'e42', 'e43']);
});

test('a value from a folded event is drawn from its fold, and two values share one edge', () => {
  const graph = sessionOf(30, undefined, [flow(10, 29, 'a.example'), flow(12, 29, 'id_rsa'), flow(0, 15, 'hidden')]);
  const values = foldGraph(graph, { chain: ['e0', 'e29'] }).edges.filter((edge) => edge.type !== 'causal');
  expect(values).toMatchObject([{ source: 'fold:e1', target: 'e29', label: 'a.example, id_rsa' }]);
});
