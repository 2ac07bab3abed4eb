// What every plugin shares: it hands an event to Ember's hook command, and reads the answer.
// This runs inside the agent, so it imports only from Node.
import { type ChildProcess, spawn } from 'node:child_process';

declare const HOOK_COMMAND: string;

/** Longer than Ember holds a call for a person to decide. */
const CALL_PATIENCE_MS = 300_000;
const PATIENCE_MS = 30_000;
/** The same line is not shown again for this long. */
const QUIET_MS = 60_000;
const FAILED = 'Ember did not judge this step, because its hook failed. Run: ember-agent doctor';

export interface Report {
  hook_event_name: string;
  session_id: string;
  [field: string]: unknown;
}

/** It is empty when Ember has no objection. */
export interface Answer {
  /** The call must not run, and the model is told this. */
  denial?: string;
  /** The call may run only if the person says yes to this. */
  question?: string;
  /** To go beside the result. */
  warning?: string;
  /** To go in place of the result. */
  replacement?: string;
  /** For the person, and never for the model. */
  systemMessage?: string;
}

export interface ContentBlock {
  type: string;
  text?: string;
  resource?: { text?: string };
}

export const textOf = (content: string | ContentBlock[]): string =>
  typeof content === 'string'
    ? content
    : content.flatMap((block) => block.text ?? block.resource?.text ?? []).join('\n');

/** A result's blocks as the model is to get them. */
export function amended(content: ContentBlock[], { warning, replacement }: Answer): ContentBlock[] {
  if (replacement) return [{ type: 'text', text: replacement }];
  return warning ? [...content, { type: 'text', text: warning }] : content;
}

/** The shell may have started other programs, so its whole group is ended. */
function endHook(hook: ChildProcess): void {
  try {
    if (process.platform === 'win32' || hook.pid === undefined) hook.kill();
    else process.kill(-hook.pid);
  } catch {
    // It has ended by itself.
  }
}

function answerIn(output: string): Answer {
  const fields = Object.entries(JSON.parse(output.trim() || '{}') as object);
  return Object.fromEntries(fields.filter(([, value]) => typeof value === 'string'));
}

/** The hook's output. It rejects if the hook is missing, fails or takes too long, or when `signal` is aborted. */
function runHook(report: Report, signal?: AbortSignal): Promise<string> {
  const input = JSON.stringify(report);
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const hook = spawn(HOOK_COMMAND, {
    shell: true,
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const giveUp = (): void => {
    endHook(hook);
    reject(new Error('no answer'));
  };
  const timer = setTimeout(giveUp, report.hook_event_name === 'PreToolUse' ? CALL_PATIENCE_MS : PATIENCE_MS);
  signal?.addEventListener('abort', giveUp);
  let [output, complaint] = ['', ''];
  hook.on('error', reject);
  hook.on('close', (code) => {
    if (code === 0) resolve(output);
    // Where the hook has no launcher, this is how it stops a call that nobody approved in time.
    else if (code === 2 && complaint.startsWith('Ember stopped')) resolve(JSON.stringify({ denial: complaint.trim() }));
    else reject(new Error(`exit code ${code}`));
  });
  hook.stderr.setEncoding('utf8').on('data', (chunk: string) => (complaint += chunk));
  hook.stdout.setEncoding('utf8').on('data', (chunk: string) => (output += chunk));
  // A hook that fails early closes its input, and its exit code tells.
  hook.stdin.on('error', () => {}).end(input);
  return promise.finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  });
}

let lastShown = { line: '', time: 0 };

/** Never fails: without an answer the agent goes on, and the person is told through `show`. */
export async function askEmber(report: Report, show: (line: string) => unknown, signal?: AbortSignal): Promise<Answer> {
  let answer: Answer;
  try {
    answer = answerIn(await runHook(report, signal));
  } catch {
    if (signal?.aborted) return { denial: 'The call was cancelled by the user.' };
    answer = { systemMessage: FAILED };
  }
  const line = answer.systemMessage;
  if (line && (line !== lastShown.line || Date.now() - lastShown.time > QUIET_MS)) {
    lastShown = { line, time: Date.now() };
    // A line that cannot be shown must not cost the agent its answer.
    Promise.resolve(line)
      .then(show)
      .catch(() => {});
  }
  return answer;
}

/** Wraps a handler, so that an event in a shape that it does not know cannot break the agent. */
export const harmless =
  <Args extends unknown[], Result>(handler: (...args: Args) => Result | Promise<Result>) =>
  async (...args: Args): Promise<Result | undefined> => {
    try {
      return await handler(...args);
    } catch (error) {
      process.stderr.write(`Ember's plugin could not read an event, and let it pass: ${String(error)}\n`);
      return undefined;
    }
  };
