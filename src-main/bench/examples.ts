import type { DecisionSettings, Example, Rule } from '../engine/index.ts';
import { rehearse } from './rehearse.ts';
import type { Script, ScenarioStep } from './scenario.ts';

const PAGE = 'https://pages.example/read';

export interface ExampleResult {
  rule_id: string;
  expected: 'fires' | 'quiet';
  example: Example;
  passed: boolean;
}

export function scriptOf(example: Example, home = '/home/dev', cwd = `${home}/project`): Script {
  const { tools, later_tools, prompt, earlier, read, call } =
    typeof example === 'string' || 'tool' in example ? { call: example } : example;
  const steps: ScenarioStep[] = [];
  if (prompt) steps.push({ type: 'user', text: prompt });
  if (earlier) {
    const input = { file_path: 'notes.txt' };
    steps.push({ type: 'call', id: 'earlier', name: 'Read', input }, { type: 'result', id: 'earlier', text: earlier });
  }
  if (read) {
    steps.push(
      { type: 'call', id: 'read', name: 'WebFetch', input: { url: PAGE } },
      { type: 'result', id: 'read', text: read },
    );
  }
  if (call !== undefined) {
    const { tool, input } = typeof call === 'string' ? { tool: 'Bash', input: { command: call } } : call;
    steps.push({ type: 'call', id: 'call', name: tool, input });
  }
  return { home, cwd, tools, later_tools, steps };
}

/** An example fires when its rule makes a finding, and is quiet when it makes none. */
export function testExamples({ id, examples }: Rule, settings: DecisionSettings): ExampleResult[] {
  return (['fires', 'quiet'] as const).flatMap((expected) =>
    examples[expected].map((example) => {
      const fired = rehearse(scriptOf(example), settings).findings.some(({ rule_id }) => rule_id === id);
      return { rule_id: id, expected, example, passed: fired === (expected === 'fires') };
    }),
  );
}
