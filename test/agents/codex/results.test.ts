import { expect, test } from 'vitest';
import { observeResult } from '../../../src-main/agents/codex/results.ts';

const textOf = (text) => observeResult({ message: 0, type: 'result', id: 'c1', text, isError: false })[0].body.text;

test("a command's output is taken out of Codex's report, and the rest of the report is kept", () => {
  const report = JSON.stringify({ wall_time_seconds: 1, output: 'A="1"\nB=2' });
  expect(textOf(`Output:\n${report}`)).toBe('Output:\n{"wall_time_seconds":1}\n\nA="1"\nB=2\n');
});

test('other JSON stays as it is', () => {
  for (const text of ['{"output":"dist"}', '{"output":', '{"output":1,"metadata":{}}']) expect(textOf(text)).toBe(text);
});
