import { once } from 'node:events';
import { PassThrough, type Writable } from 'node:stream';
import spawn from 'cross-spawn';
import { codeOf, messageOf, UserError } from '../../../src-shared/errors.ts';
import { CALLER_VARIABLE } from '../hooks/caller.ts';
import { Relay, type RelayOptions, type Send } from './relay.ts';
import { commandLineOf } from './server-launch.ts';

const RELAYED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'] as const;
const GRACE_MS = 2000;

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Ember ended the server, in kill mode. */
  wasKilled: boolean;
}

/** Errors are ignored here: a write fails only because the client or the server has gone. */
function senderTo(stream: Writable): Send {
  stream.on('error', () => {});
  return (bytes) => new Promise((sent) => void stream.write(bytes, () => sent()));
}

/** Runs a stdio server between this process's own standard streams, until it ends. */
export async function wrapServer(
  words: string[],
  { kills, ...options }: Pick<RelayOptions, 'server' | 'report' | 'isStrict'> & { kills: boolean },
): Promise<Ending> {
  const [command = '', ...args] = words;
  const { [CALLER_VARIABLE]: _, ...env } = process.env;
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'], env });
  const forward = (signal: NodeJS.Signals): void => void child.kill(signal);
  using cleanUp = new DisposableStack();
  for (const signal of RELAYED_SIGNALS) {
    process.on(signal, forward);
    cleanUp.defer(() => void process.off(signal, forward));
  }
  const { stdin, stdout } = child;
  try {
    await once(child, 'spawn');
  } catch (error) {
    throw new UserError(
      `cannot start ${command}: ${codeOf(error) === 'ENOENT' ? 'no such program' : messageOf(error)}`,
    );
  }
  if (!stdin || !stdout) throw new Error('the server has no standard streams');
  const exited = once(child, 'exit') as Promise<[number | null, NodeJS.Signals | null]>;

  let wasKilled = false;
  const kill = (): void => {
    wasKilled = true;
    stdin.end();
    child.kill('SIGTERM');
    setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
  };
  const sides = { toServer: senderTo(stdin), toClient: senderTo(process.stdout) };
  const relay = new Relay({ ...options, ...sides, ...(kills && { onRefusal: kill }) });
  const announced = options.report({ kind: 'server', server: options.server, command: commandLineOf(words) });
  // Node throws away what an ended child has left unread, so its output is taken from the start.
  const output = stdout.pipe(new PassThrough());
  const heard = announced.then(() => relay.pumpServer(output));
  const endInput = (): void => void stdin.end();
  void announced.then(() => relay.pumpClient(process.stdin)).then(endInput, endInput);

  const [code, signal] = await exited;
  // A process that the server left behind may hold its output open for good.
  const endWhenIdle = (): void => {
    if (output.readableLength + stdout.readableLength === 0) stdout.unpipe(output.end());
  };
  cleanUp.adopt(setInterval(endWhenIdle, GRACE_MS), clearInterval);
  await heard;
  stdout.destroy();
  process.stdin.destroy();
  await options.report({ kind: 'end', reason: wasKilled ? 'killed' : 'exit' });
  return { code, signal, wasKilled };
}
