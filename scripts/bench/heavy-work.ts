// How long one session's verdicts take while the monitor does something heavy for another.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { readAddress } from '../../src-main/control/address.ts';
import { dataDirOf, hookTokenOf } from '../../src-main/settings/data-dir.ts';
import { BIN, quantile, report, startDaemon, throwawayHome, timed } from './harness.ts';
import { startTurns } from './proxy.ts';
import { resultsOf, type Workload } from './workload.ts';

const RESULT_CHARACTERS = 2_000_000;
const RESUMED_CALLS = 1400;
const ROUNDS = 5;
const PAUSE_MS = 2;

/** The reply is not parsed, since that would hold up this process's own clock. */
async function post(options: http.RequestOptions, body: Buffer): Promise<void> {
  const request = http.request({ method: 'POST', ...options }).end(body);
  const [reply] = (await once(request, 'response')) as [http.IncomingMessage];
  if (reply.statusCode !== 200) throw new Error(`${options.path} answered ${reply.statusCode}`);
  await finished(reply.resume());
}

const bytesOf = (value: object): Buffer => Buffer.from(JSON.stringify(value));

/** A conversation of real calls and results, under new ids. */
function historyOf({ sessions }: Workload, results: string[]): Buffer {
  const calls = sessions.flatMap(({ steps }) => steps.filter((step) => step.type === 'call'));
  const turns = Array.from({ length: RESUMED_CALLS }, (_, at) => {
    const { name, input } = calls[at % calls.length] ?? {};
    const id = `toolu_${randomUUID()}`;
    const result = { type: 'tool_result', tool_use_id: id, content: results[at % results.length] };
    return [
      { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
      { role: 'user', content: [result] },
    ];
  });
  return bytesOf({ messages: [{ role: 'user', content: 'Carry on.' }, ...turns.flat()], stream: true });
}

function writeTranscripts({ transcripts }: Workload, home: string): string {
  const folder = path.join(home, 'history');
  mkdirSync(folder);
  for (const [at, content] of transcripts.entries()) writeFileSync(path.join(folder, `${at}.jsonl`), content);
  return folder;
}

export async function benchHeavyWork(workload: Workload): Promise<void> {
  await using parts = new AsyncDisposableStack();
  const home = throwawayHome(parts);
  const turns = await startTurns(workload, 1, parts);
  const { url, api } = await startDaemon(home, turns.upstream, parts);
  const dataDir = dataDirOf({}, home);
  const { hostname, port } = new URL(url);
  const headers = { authorization: `Bearer ${hookTokenOf(dataDir)}` };
  const hook = (body: Buffer): Promise<void> => post({ hostname, port, headers, path: '/hooks/claude-code' }, body);
  const event = (session_id: string, hook_event_name: string, fields: object): Buffer =>
    bytesOf({
      session_id,
      cwd: '/home/dev/project',
      hook_event_name,
      tool_name: 'Bash',
      tool_use_id: randomUUID(),
      ...fields,
    });
  const verdict = (): Promise<number> =>
    timed(() => hook(event('other', 'PreToolUse', { tool_input: { command: 'git status' } })));
  const control = readAddress(dataDir);
  const ask = (method: string, params: object): Promise<void> =>
    post(
      { socketPath: control?.socket, path: `/api/${method}`, headers: { authorization: `Bearer ${control?.token}` } },
      bytesOf(params),
    );

  async function measure(name: string, jobs: (() => Promise<void>)[]): Promise<void> {
    const verdicts: number[] = [];
    const durations: number[] = [];
    for (const job of jobs) {
      const state = { isWorking: true };
      const working = timed(job).finally(() => (state.isWorking = false));
      for (; state.isWorking; await sleep(PAUSE_MS)) verdicts.push(await verdict());
      durations.push(await working);
    }
    const [p99, duration] = [quantile(verdicts, 0.99), quantile(durations, 0.5)];
    report(`Another session's verdict during ${name}, p99`, p99, 'ms', '< 25');
    report(`  against the job's ${Math.round(duration)} ms`, p99 / duration, '×', '≤ 0.2');
    report('  the slowest', Math.max(...verdicts), 'ms');
  }
  const rounds = <Job>(jobOf: () => Job): Job[] => Array.from({ length: ROUNDS }, jobOf);

  for (let call = 0; call < 300; call++) await verdict();
  const results = resultsOf(workload);
  const stdout = results.join('\n').padEnd(RESULT_CHARACTERS, results.join('\n')).slice(0, RESULT_CHARACTERS);
  const large = rounds(() => event(randomUUID(), 'PostToolUse', { tool_response: { stdout } }));
  await measure(
    'a 2 MB result',
    large.map((body) => () => hook(body)),
  );

  const resume = (body: Buffer): Promise<void> =>
    post(
      {
        hostname,
        port,
        path: '/v1/messages',
        headers: { 'x-api-key': 'dummy', 'x-claude-code-session-id': randomUUID() },
      },
      body,
    );
  await measure(
    'a 1,400-call resume',
    rounds(() => historyOf(workload, results)).map((body) => () => resume(body)),
  );

  const folder = writeTranscripts(workload, home);
  await measure('an import', [() => ask('scan', { paths: [folder] })]);

  const { session_id } = (await api.call('sessions', {})).toSorted((a, b) => b.events - a.events)[0] ?? {};
  const queries: [string, object][] = [
    ...['sessions', 'findings', 'baselines', 'rules', 'verify'].map((method): [string, object] => [method, {}]),
    ...['trace', 'graph', 'exportGraph'].map((method): [string, object] => [method, { session_id }]),
    ['inbox', { state: 'all', at_least: 'info' }],
  ];
  await measure('the queries', [
    async () => {
      for (const query of queries) await ask(...query);
    },
  ]);
}

/** Times `scan` with the monitor down. `otherBin` is the `bin/ember-agent.cjs` of another build to compare with. */
export async function benchScan(workload: Workload, otherBin: string | undefined): Promise<void> {
  await using parts = new AsyncDisposableStack();
  const folder = writeTranscripts(workload, throwawayHome(parts));
  const scanWith = (bin: string): Promise<number> =>
    timed(() =>
      execFileSync(process.execPath, [bin, 'scan', folder], { env: { HOME: throwawayHome(parts) }, stdio: 'ignore' }),
    );
  const milliseconds = await scanWith(BIN);
  report(`Scanning ${workload.transcripts.length} transcripts`, milliseconds / 1000, 's');
  if (otherBin) report('  speed against the other build', (await scanWith(otherBin)) / milliseconds, '×', '≥ 2.5');
}
