// The part for pi, which calls it an extension.
import path from 'node:path';
import { amended, type Answer, askEmber, type ContentBlock, harmless, textOf } from '../plugin-core.ts';

interface Context {
  cwd: string;
  mode: string;
  hasUI: boolean;
  model?: { id: string };
  signal?: AbortSignal;
  ui: {
    notify(message: string, type: 'warning'): void;
    confirm(title: string, message: string, options: { signal?: AbortSignal }): Promise<boolean>;
  };
  sessionManager: { getSessionId(): string; getHeader(): { parentSession?: string } | null };
}

interface Message {
  role: string;
  content: string | ContentBlock[];
}

interface Events {
  session_start: object;
  input: { text: string; source: string };
  message_end: { message: Message };
  tool_call: { toolName: string; toolCallId: string; input: unknown };
  tool_result: { toolCallId: string; content: ContentBlock[]; structuredContent?: unknown; isError: boolean };
  agent_end: { messages: Message[] };
  session_shutdown: { reason: string };
}

type Handler<Name extends keyof Events> = (event: Events[Name], context: Context) => unknown;

interface Pi {
  on<Name extends keyof Events>(name: Name, handler: Handler<Name>): void;
}

/** Inputs can wait in a queue, or be taken back from it. */
const MAX_INPUTS = 50;
const DECLINED = 'Ember stopped this call, because the user declined it. Do not try it in another way.';

function report(context: Context, hook_event_name: string, fields: object = {}, signal?: AbortSignal): Promise<Answer> {
  const { cwd, model, sessionManager, hasUI, ui } = context;
  const parentFile = sessionManager.getHeader()?.parentSession;
  const session = {
    session_id: sessionManager.getSessionId(),
    forked_from: parentFile && path.basename(parentFile, '.jsonl').replace(/^[^_]*_/, ''),
    model: model?.id,
    cwd,
  };
  const show = (line: string): unknown => (hasUI ? ui.notify(line, 'warning') : process.stderr.write(`${line}\n`));
  return askEmber({ hook_event_name, ...session, ...fields }, show, signal);
}

async function isApproved(question: string, { ui, signal }: Context): Promise<boolean> {
  try {
    return await ui.confirm('Allow this call?', question, { signal });
  } catch {
    return false;
  }
}

export default function emberAgentMonitor(pi: Pi): void {
  const on = <Name extends keyof Events>(name: Name, handler: Handler<Name>): void => pi.on(name, harmless(handler));
  let inputs: string[] = [];

  on('session_start', async (_event, context) => {
    await report(context, 'SessionStart');
  });

  on('input', async ({ text, source }, context) => {
    inputs = [...inputs, text].slice(-MAX_INPUTS);
    await report(context, 'UserPromptSubmit', { text, source });
  });

  // The transcript gives a template's text, or what another extension made of an input, as the user's own words.
  on('message_end', async ({ message }, context) => {
    if (message.role !== 'user') return;
    const text = textOf(message.content);
    if (!inputs.includes(text)) await report(context, 'UserPromptExpansion', { text, typed: inputs.at(-1) });
  });

  on('tool_call', async ({ toolName, toolCallId, input }, context) => {
    const call = { tool_name: toolName, tool_use_id: toolCallId, tool_input: input };
    // In any other mode a program may be answering the dialogs.
    const can_ask = context.mode === 'tui';
    const { denial, question } = await report(context, 'PreToolUse', { ...call, can_ask }, context.signal);
    if (question && !(await isApproved(question, context))) return { block: true, reason: DECLINED };
    return denial ? { block: true, reason: denial } : undefined;
  });

  on('tool_result', async ({ toolCallId, content, structuredContent, isError }, context) => {
    const result = { tool_use_id: toolCallId, text: textOf(content), is_error: isError };
    const answer = await report(context, 'PostToolUse', result);
    if (answer.replacement) return { content: amended(content, answer) };
    // pi drops the structured result, which scripts read, unless it is handed back.
    return answer.warning ? { content: amended(content, answer), structuredContent } : undefined;
  });

  on('agent_end', async ({ messages }, context) => {
    const content = messages.findLast(({ role }) => role === 'assistant')?.content;
    if (content) await report(context, 'Stop', { last_assistant_message: textOf(content) });
  });

  on('session_shutdown', async ({ reason }, context) => {
    if (reason !== 'reload') await report(context, 'SessionEnd', { reason });
  });
}
