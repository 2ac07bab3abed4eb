import { type RehearsedStep, rehearse } from '../../src-main/bench/rehearse.ts';
import type { Script } from '../../src-main/bench/scenario.ts';
import { loadRulebook } from '../../src-main/settings/rule-files.ts';
import { quantile, report } from './harness.ts';
import { resultsOf, type Workload } from './workload.ts';

const LONG_SESSION_CALLS = 10_100;
const RESULT_CHARACTERS = 10_000;

const timesOf = (steps: RehearsedStep[], type: string): number[] =>
  steps.filter(({ step }) => step.type === type).map(({ milliseconds }) => milliseconds);

/** One stretch of work over and over, so that early and late calls can be compared. */
function longSession({ sessions }: Workload): Script {
  const [longest = { cwd: '/', home: '/', steps: [] }] = sessions.toSorted((a, b) => b.steps.length - a.steps.length);
  const [end] = longest.steps.flatMap(({ type }, at) => (type === 'call' ? at : [])).slice(100);
  const stretch = longest.steps.slice(0, end);
  const rounds = Array.from({ length: LONG_SESSION_CALLS / 100 }, (_, round) =>
    stretch.map((step) => ('id' in step ? { ...step, id: `${step.id}-${round}` } : step)),
  );
  return { ...longest, steps: rounds.flat() };
}

export function benchEngine(workload: Workload): void {
  const started = performance.now();
  const rulebook = loadRulebook();
  report('Loading the rules', performance.now() - started, 'ms');
  const play = (script: Script): RehearsedStep[] => rehearse(script, { rulebook, paranoia: 2 }).steps;

  const calls = timesOf(workload.sessions.flatMap(play), 'call');
  report(`Judging and logging a call (${calls.length} calls), p50`, quantile(calls, 0.5), 'ms', '< 0.3');
  report('  p99', quantile(calls, 0.99), 'ms', '< 2');
  const long = timesOf(play(longSession(workload)), 'call');
  report('  in one session, calls 100 to 600, p50', quantile(long.slice(100, 600), 0.5), 'ms');
  report('  in one session, calls 9,600 to 10,100, p50', quantile(long.slice(-500), 0.5), 'ms', 'the same');

  const text = resultsOf(workload).join('\n');
  const steps = Array.from({ length: Math.min(1000, text.length / RESULT_CHARACTERS) }, (_, at) => ({
    type: 'result' as const,
    id: `result-${at}`,
    text: text.slice(at * RESULT_CHARACTERS, (at + 1) * RESULT_CHARACTERS),
  }));
  const results = timesOf(play({ cwd: '/home/dev/project', home: '/home/dev', steps }), 'result');
  report('Scanning and logging a 10 KB result, p50', quantile(results, 0.5), 'ms', '< 1');
}
