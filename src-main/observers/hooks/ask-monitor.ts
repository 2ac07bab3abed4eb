import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { readAddress } from '../../control/address.ts';
import { callerPid, PID_HEADER } from './caller.ts';

const PATIENCE_MS = 4000;
/** The installed hooks time out after 300 s, and the agent then runs the call. */
const HELD_PATIENCE_MS = 285_000;

export type Outcome =
  | { is: 'answered'; answer: string }
  | { is: 'bad_input'; reason: string }
  /** The monitor held the call for a person, and no word came after that. */
  | { is: 'held_too_long' }
  | { is: 'down' };

export interface Patience {
  /** Ends the wait, and with it any hold. */
  signal?: AbortSignal;
  /** A person is deciding, so the answer may take minutes. */
  onHold?: () => void;
}

/** Hands a hook's input, unread, to the monitor that runs on `dataDir`. */
export const askMonitor = (dataDir: string, agent: string, input: Uint8Array): Promise<Outcome> =>
  postToMonitor(dataDir, `/hooks/${encodeURIComponent(agent)}`, input);

export function postToMonitor(
  dataDir: string,
  path: string,
  input: Uint8Array,
  { signal, onHold }: Patience = {},
): Promise<Outcome> {
  const address = readAddress(dataDir);
  if (!address) return Promise.resolve({ is: 'down' });
  return new Promise((resolve) => {
    const asking = request({
      socketPath: address.socket,
      method: 'POST',
      path,
      signal,
      headers: { authorization: `Bearer ${address.token}`, [PID_HEADER]: callerPid() },
      agent: false,
    });
    const settle = (outcome: Outcome): void => {
      clearTimeout(deadline);
      asking.destroy();
      resolve(outcome);
    };
    const giveUp = (): void => settle({ is: 'down' });
    let deadline = setTimeout(giveUp, PATIENCE_MS);
    asking.on('error', giveUp).once('information', () => {
      clearTimeout(deadline);
      deadline = setTimeout(() => settle({ is: 'held_too_long' }), HELD_PATIENCE_MS);
      onHold?.();
    });
    asking.on('response', (response) => {
      text(response).then((body) => {
        if (response.statusCode === 200) settle({ is: 'answered', answer: body });
        else if (response.statusCode === 400) settle({ is: 'bad_input', reason: body });
        else giveUp();
      }, giveUp);
    });
    asking.end(input);
  });
}
