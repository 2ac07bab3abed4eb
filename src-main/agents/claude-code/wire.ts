import type { Observation } from '../../../src-shared/observations.ts';
import type { Block, Conversation, ModelRequest, WireDialect } from '../wire.ts';
import { observeBlock, observeText } from '../blocks.ts';
import { derivedSessionId } from '../generic.ts';
import { objectOf, parseJson, stringOf } from '../json.ts';
import { unrequested } from './added-text.ts';
import { isClassifierRequest, noteCall, readDecision } from './classifier.ts';
import { directoriesOf } from './environment.ts';
import { AGENT_ID } from './identity.ts';
import { type Author, CLIENT_QUESTION, UserTextReader } from './user-text.ts';

const PAGE_LEAD = /^\s*Web page content:\n---\n/;
/** Older clients send no agent id. Their subagents differ only in the system prompt. */
const SUBAGENT_PROMPT = /^You are (?:an agent|a file search specialist) for Claude Code/m;

const isFromModel = (block: Block | undefined): boolean =>
  block?.type === 'call' || (block?.type === 'text' && block.role === 'assistant');

function sessionIdOf(request: ModelRequest): string | undefined {
  const header = stringOf(request.headers['x-claude-code-session-id']);
  if (header) return header;
  if (!request.headers['user-agent']?.startsWith('claude-cli/')) return undefined;
  const user = stringOf(objectOf(request.body.metadata).user_id) ?? '';
  return (
    stringOf(objectOf(parseJson(user)).session_id) ?? /_session_([\w-]+)$/.exec(user)?.[1] ?? derivedSessionId(request)
  );
}

function observeSide(block: Block): Observation[] {
  // No side request should be answered with a call. If one is, it is still judged.
  if (block.type !== 'text') return observeBlock(block);
  const lead = block.role === 'user' ? PAGE_LEAD.exec(block.text)?.[0] : undefined;
  if (lead === undefined) return [];
  // The last rule, since the page can hold rules of its own.
  const end = block.text.lastIndexOf('\n---\n');
  return unrequested('fetched_page', block.text.slice(lead.length, end < 0 ? undefined : end)).map(observeText);
}

/** Reads, by index, the blocks around `index` that lie between two replies of the model. */
function readTurn(blocks: readonly Block[], index: number, author: Author, into: Map<number, Observation[]>): void {
  let start = index;
  while (start > 0 && !isFromModel(blocks[start - 1])) start--;
  const reader = new UserTextReader();
  for (let at = start; ; at++) {
    const block = blocks[at];
    if (!block || isFromModel(block)) return;
    if (block.type === 'result') reader.noteResult(block.text);
    if (block.type !== 'text') continue;
    const bodies = block.role === 'system' ? reader.readSystem(block.text, author) : reader.read(block.text, author);
    into.set(at, bodies.map(observeText));
  }
}

function recognise(request: ModelRequest): Conversation | undefined {
  const id = sessionIdOf(request);
  if (id === undefined) return undefined;
  const actor = stringOf(request.headers['x-claude-code-agent-id']);
  const { first, moved } = directoriesOf(request);
  const isSide =
    first === undefined &&
    request.tools.every((tool) => tool.name === 'web_search') &&
    request.blocks.every((block) => block.type === 'text');
  const author = actor !== undefined || SUBAGENT_PROMPT.test(request.system) ? 'parent_agent' : 'user';
  const lastAsked = request.blocks.findLast((block) => block.type === 'text' && block.role === 'user');
  const asksForItself =
    lastAsked?.type === 'text' &&
    CLIENT_QUESTION.test(lastAsked.text) &&
    !request.blocks.slice(request.blocks.lastIndexOf(lastAsked)).some(isFromModel);
  const agent = `${id}/${actor ?? ''}`;
  const historyLength = request.blocks.length;
  const userTexts = new Map<number, Observation[]>();

  function observe(blocks: readonly Block[], index: number): Observation[] {
    const block = blocks[index];
    if (!block) return [];
    if (isSide) return observeSide(block);
    if (block.type === 'call' && index >= historyLength) noteCall(agent, block);
    if (block.type !== 'text') return observeBlock(block);
    // The answer to the client's own question joins no history. A summary is seen when it is sent back.
    if (block.role === 'assistant') return asksForItself && index >= historyLength ? [] : observeBlock(block);
    if (!userTexts.has(index)) readTurn(blocks, index, author, userTexts);
    return userTexts.get(index) ?? [];
  }

  return {
    // Side requests often use a smaller model than the session's.
    session: { id, agent: AGENT_ID, cwd: first, model: isSide ? undefined : request.model },
    actor,
    cwd: moved,
    isSide,
    observeAnswer: (text) => (isClassifierRequest(request) ? readDecision(agent, request, text) : []),
    observe: (blocks, index) => observe(blocks, index).map((seen) => (actor ? { ...seen, actor } : seen)),
  };
}

export const wire: WireDialect = { recognise };
