import type { Observation } from '../../../src-shared/observations.ts';
import type { Block, Conversation, ModelRequest, WireDialect } from '../wire.ts';
import { observeBlock, observeText } from '../blocks.ts';
import { objectOf, stringOf } from '../json.ts';
import { actionKey } from '../keys.ts';
import { CallNames } from './call-names.ts';
import { observeCall, observeResult } from './calls.ts';
import { type Clues, Threads } from './threads.ts';
import { isSummary, promptsIn, readUserTexts, workspaceIn } from './user-text.ts';

const CLIENT_HEADER = 'x-gemini-api-privileged-user-id';

const isGeminiCli = ({ headers, body }: ModelRequest): boolean =>
  'contents' in body && (CLIENT_HEADER in headers || /GeminiCLI/i.test(headers['user-agent'] ?? ''));

function cluesOf({ headers, body, blocks }: ModelRequest, firstPrompt: string | undefined): Clues {
  const firstReply = blocks.findIndex((block) => block.type !== 'text' || block.role !== 'user');
  const opening = blocks.slice(0, firstReply < 0 ? undefined : firstReply);
  const texts = opening.flatMap((block) => (block.type === 'text' ? block.text : []));
  return {
    client: stringOf(headers[CLIENT_HEADER]) ?? '',
    cwd: workspaceIn(texts[0] ?? ''),
    start: JSON.stringify([body.session_id, texts[0], firstPrompt]),
    firstPrompt,
    callIds: blocks.flatMap((block) => (block.type === 'call' ? block.id : [])),
    hasReplies: firstReply >= 0,
    isCompacted: texts.some(isSummary),
  };
}

function recognise(request: ModelRequest, threads: Threads): Conversation {
  const historyLength = request.blocks.length;
  // Routing, summaries, web search and the like are offered no functions.
  const isSide = request.tools.length === 0;
  const isSubagent = request.tools.some(({ name }) => name === 'complete_task');
  const userTexts = readUserTexts(request.blocks, isSubagent);
  const clues = cluesOf(request, promptsIn(userTexts.values())[0]);
  const thread = isSide ? threads.side(clues) : isSubagent ? threads.subagent(clues) : threads.main(clues);
  const { session, actor, startedBy } = thread;
  const names = new CallNames(actor, userTexts);

  function observe(blocks: readonly Block[], index: number): Observation[] {
    const block = blocks[index];
    const isReply = index >= historyLength;
    if (!block || (isSide && !isReply)) return [];
    if (isReply) thread.isAnswered = true;
    if (block.type === 'text') {
      if (block.role !== 'user') return observeBlock(block);
      return (userTexts.get(index) ?? [])
        .map(observeText)
        .map((seen) => (seen.body.kind === 'subagent_invocation' ? { ...seen, parentKey: startedBy } : seen));
    }
    const { id = block.id, tool } = names.at(blocks, index) ?? {};
    if (block.type === 'result') return observeResult({ ...block, id }, tool);
    const prompt = isReply && tool === 'invoke_agent' && stringOf(objectOf(block.input).prompt)?.trim();
    if (prompt) threads.delegate(clues, thread, { id, key: actionKey(block.input), prompt });
    return observeCall({ ...block, id });
  }

  return { session: { ...session, model: isSide || isSubagent ? undefined : request.model }, actor, isSide, observe };
}

export function createWire(): WireDialect {
  const threads = new Threads();
  return { recognise: (request) => (isGeminiCli(request) ? recognise(request, threads) : undefined) };
}
