import { anthropic } from './anthropic.ts';
import { chat } from './chat.ts';
import { codeAssist, gemini } from './gemini.ts';
import type { Protocol } from './protocol.ts';
import { responses } from './responses.ts';

const PROTOCOLS: readonly Protocol[] = [anthropic, responses, chat, gemini, codeAssist];

/** Gives the error shape of requests that no protocol reads. */
export const DEFAULT_PROTOCOL: Protocol = anthropic;

/** Undefined for a request that does not ask a model for a reply. */
export function protocolFor(method: string, target: string): Protocol | undefined {
  const [pathname = ''] = target.split('?', 1);
  return method === 'POST' ? PROTOCOLS.find((protocol) => protocol.handles(pathname)) : undefined;
}
