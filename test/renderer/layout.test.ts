import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { elementsOf } from '../../src-renderer/graph/elements.ts';
import { driftOf, layOut, ROW_HEIGHT } from '../../src-renderer/graph/layout.ts';
import { anySession, flow, sessionOf } from './graphs.ts';

test('time runs down, and each subagent has its own lane to the right of the main agent', () => {
  const actors = ['b', null, 'a', 'b', null];
  const { rows } = layOut(sessionOf(5, (index) => ({ actor: actors[index] })));
  expect(rows.map((row) => row.y / ROW_HEIGHT)).toEqual([0, 1, 2, 3, 4]);
  expect(rows.map((row) => row.lane)).toEqual([1, 0, 2, 1, 0]);
  const many = layOut(sessionOf(40, (index) => ({ actor: `agent ${index}` })));
  expect(new Set(many.rows.map((row) => row.x)).size).toBe(40);
});

test('appending events moves no earlier row', async () => {
  await fc.assert(
    fc.property(anySession, fc.nat(200), (graph, length) => {
      const earlier = layOut({ ...graph, nodes: graph.nodes.slice(0, length) }).rows;
      expect(layOut(graph).rows.slice(0, earlier.length)).toEqual(earlier);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('when a session starts to fold, the watched rows all move by the one drift that the view undoes', () => {
  const watched = layOut(sessionOf(500)).rows.slice(200, 215);
  const pinned = new Set(watched.map((row) => row.id));
  const next = layOut(sessionOf(900), { pinned });
  const drift = driftOf(watched, next);
  expect(drift).toBeLessThan(0);
  expect(next.rows.filter((row) => pinned.has(row.id)).map((row) => row.y - drift)).toEqual(
    watched.map((row) => row.y),
  );
});

test('a chain is lit and everything else is dimmed', () => {
  const chain = ['e1', 'e3'];
  const elements = elementsOf(layOut(sessionOf(4, undefined, [flow(1, 3, 'key')]), { chain }), new Set(chain));
  const undimmed = elements.filter((element) => !element.classes.includes('dim')).map((element) => element.data.id);
  expect(undimmed).toEqual(['e1', 'caption:e1', 'e3', 'caption:e3', 'trust_crossing:e1>e3']);
});

test('labels are inert, and the zone and a stop are said in words', () => {
  const hostile = { label: 'a\u202eb\u001b[2J', stopped: true, trust_zone: 'sensitive_local' };
  const labels = elementsOf(layOut(sessionOf(2, () => hostile, [flow(0, 1, 'x\u200by')])), new Set([])).map(
    (element) => element.data.label,
  );
  expect(labels[0]).toBe('a\\u{202e}b\\u{1b}[2J');
  expect(labels[1]).toMatch(/^STOPPED · Result · Sensitive/);
  expect(labels.at(-1)).toBe('x\\u{200b}y');
});
