// This runs before every tool call, so it imports neither the engine nor any package.
import { homedir } from 'node:os';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { NOTICE_PREFIX } from '../../src-shared/notices.ts';
import { askMonitor } from '../observers/hooks/ask-monitor.ts';
import { MAX_INPUT_BYTES, TOO_LARGE } from '../observers/hooks/limits.ts';
import { dataDirOf } from '../settings/data-dir.ts';

/** Agents report this code and go on. */
const FAILED = 1;
/** Agents take this code for a denial, so it is never used for bad input. */
const DENIED = 2;

const complain = (line: string): void => void process.stderr.write(`ember-agent: ${inertLine(line, 400)}\n`);

async function readInput(): Promise<Buffer> {
  if (process.stdin.isTTY) throw new UserError("hook reads an agent's JSON on stdin: see ember-agent hook --help");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_INPUT_BYTES) throw new UserError(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Answers one hook on stdout, and returns the exit code. */
export async function runHook(agent: string | undefined): Promise<number> {
  try {
    if (agent === undefined) throw new UserError("hook needs the agent's name: see ember-agent hook --help");
    const input = await readInput();
    const home = homedir();
    const dataDir = dataDirOf(process.env, home);
    const outcome = await askMonitor(dataDir, agent, input);
    if (outcome.is === 'bad_input') throw new UserError(outcome.reason);
    if (outcome.is === 'held_too_long') {
      process.stderr.write(`${NOTICE_PREFIX} a call that nobody approved in time.\n`);
      return DENIED;
    }
    const answer =
      outcome.is === 'answered'
        ? outcome.answer
        : (await import('../lone-hook.ts')).answerAlone(agent, input, { dataDir, home, onProblem: complain });
    if (answer) process.stdout.write(`${answer}\n`);
    return 0;
  } catch (error) {
    complain(messageOf(error));
    return FAILED;
  }
}
