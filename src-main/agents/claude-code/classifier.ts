import { LRUCache } from 'lru-cache';
import type { Observation } from '../../../src-shared/observations.ts';
import type { Block, ModelRequest } from '../wire.ts';
import { observeDecision } from '../blocks.ts';
import { listOf, objectOf, parseJson } from '../json.ts';

type Call = Extract<Block, { type: 'call' }>;

const MAX_CALLS = 32;
const COMPARED_LENGTH = 2000;

interface Awaiting {
  id: string;
  name: string;
  values: string[];
}

/** The calls of each agent's latest reply. A request to the classifier quotes a call but not its id. */
const latest = new LRUCache<string, { message: number; calls: Awaiting[] }>({ max: 100 });

export const isClassifierRequest = ({ system, tools }: ModelRequest): boolean =>
  tools.length === 0 && /^You are a security monitor/m.test(system);

export function noteCall(agent: string, { id, name, input, message }: Call): void {
  const texts = Object.values(objectOf(input)).filter((value) => typeof value === 'string');
  const known = latest.get(agent);
  const earlier = known?.message === message ? known.calls.filter((call) => call.id !== id) : [];
  const call = { id, name, values: texts.slice(0, 8).map((text) => text.slice(0, COMPARED_LENGTH)) };
  latest.set(agent, { message, calls: [...earlier, call].slice(-MAX_CALLS) });
}

/** The call in question is the transcript's last line. Undefined unless exactly one call fits. */
function callInQuestion(agent: string, { blocks }: ModelRequest): string | undefined {
  const text = blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
  const lines = text.split('\n');
  const [name, quoted] = Object.entries(objectOf(parseJson(lines[lines.indexOf('</transcript>') - 1] ?? '')))[0] ?? [];
  if (typeof quoted !== 'string') return undefined;
  const named = latest.get(agent)?.calls.filter((call) => call.name === name) ?? [];
  const exact = named.filter(({ values }) => values.includes(quoted.slice(0, COMPARED_LENGTH)));
  const fitting = exact.length > 0 ? exact : named.filter(({ values: [first] }) => first && quoted.includes(first));
  return fitting.length === 1 ? fitting[0]?.id : undefined;
}

/** The decision in the answer to one of auto mode's own classifier requests. */
export function readDecision(agent: string, request: ModelRequest, answer: string): Observation[] {
  const conclusion = answer.split('</thinking>').at(-1) ?? '';
  const word = /<block>\s*(yes|no)\b/i.exec(conclusion)?.[1]?.toLowerCase();
  // The quick first stage, which is cut short after one word, can only pass a call. A yes goes on to the second.
  const isProvisional = word === 'yes' && listOf(request.body.stop_sequences).includes('</block>');
  const callId = word && !isProvisional ? callInQuestion(agent, request) : undefined;
  if (callId === undefined) return [];
  const reason = /<reason>([^]*?)<\/reason>/.exec(conclusion)?.[1]?.trim();
  return [observeDecision({ callId, flagged: word === 'yes', reason })];
}
