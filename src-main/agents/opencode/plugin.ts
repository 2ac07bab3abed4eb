// The part for opencode. It takes every export of a file for a plugin, so there is only one.
import { amended, type Answer, askEmber, type ContentBlock, harmless, textOf } from '../plugin-core.ts';

interface Opencode {
  directory: string;
  client: {
    session: { get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }> };
    tui: { showToast(request: { body: { message: string; variant: 'warning'; duration: number } }): Promise<unknown> };
  };
}

interface InSession {
  sessionID: string;
}

interface Call extends InSession {
  tool: string;
  callID: string;
}

/** A built-in tool gives `output`, and an MCP server `content`. */
interface Result {
  output?: string;
  attachments?: unknown;
  content?: ContentBlock[];
  structuredContent?: unknown;
}

interface Part extends InSession {
  type: string;
  text?: string;
  synthetic?: boolean;
  ignored?: boolean;
  callID?: string;
  state?: { status: string; error?: string };
}

interface Session {
  /** The session that the person started. Any other is a subagent's. */
  root: string;
  /** The slash command whose text comes as the next message. */
  command?: { command: string; arguments: string };
  instructions?: string;
  lastMessage?: string;
  /** The calls that were let through and have given no result so far. */
  running: Set<string>;
  /** By call, Ember's answers to the errors that it objects to. */
  errors: Map<string, Answer>;
}

const TOAST_MS = 20_000;

const amendedText = (text: string, answer: Answer): string =>
  amended([{ type: 'text', text }], answer)
    .map((block) => block.text)
    .join('\n\n');

export default async function emberAgentMonitor({ client, directory }: Opencode): Promise<object> {
  const sessions = new Map<string, Session>();
  /** opencode does not wait for the handler of an event, so the next report does. */
  let ending: Promise<unknown> = Promise.resolve();

  /** `opencode run` shows no toasts. */
  const show = (message: string): unknown =>
    process.argv.includes('run')
      ? process.stderr.write(`${message}\n`)
      : client.tui.showToast({ body: { message, variant: 'warning', duration: TOAST_MS } });

  function send(id: string, { root }: Session, hook_event_name: string, fields: object = {}): Promise<Answer> {
    const agent_id = id === root ? undefined : id;
    return askEmber({ hook_event_name, session_id: root, agent_id, cwd: directory, ...fields }, show);
  }

  async function sessionWith(id: string, model?: string): Promise<Session> {
    const known = sessions.get(id);
    if (known) return known;
    const parent = (await client.session.get({ path: { id } }).catch(() => undefined))?.data?.parentID;
    const root = parent ? (await sessionWith(parent)).root : id;
    const session = sessions.get(id) ?? { root, running: new Set(), errors: new Map() };
    sessions.set(id, session);
    if (root === id) await send(id, session, 'SessionStart', { model });
    return session;
  }

  async function report(id: string, event: string, fields: object): Promise<Answer> {
    await ending;
    return send(id, await sessionWith(id), event, fields);
  }

  function endTurn(id: string): void {
    const session = sessions.get(id);
    const last_assistant_message = session?.lastMessage;
    if (!session || !last_assistant_message) return;
    session.lastMessage = undefined;
    ending = ending.then(() => send(id, session, 'Stop', { last_assistant_message }));
  }

  const judgeCall = harmless(async ({ sessionID, tool, callID }: Call, { args }: { args: unknown }) => {
    const { denial } = await report(sessionID, 'PreToolUse', {
      tool_name: tool,
      tool_use_id: callID,
      tool_input: args,
    });
    if (!denial) sessions.get(sessionID)?.running.add(callID);
    return denial;
  });

  async function judgeResult({ sessionID, callID }: Call, result: Result | undefined): Promise<void> {
    if (!result) return;
    sessions.get(sessionID)?.running.delete(callID);
    const text = textOf(result.content ?? result.output ?? '');
    const answer = await report(sessionID, 'PostToolUse', { tool_use_id: callID, text });
    if (!answer.warning && !answer.replacement) return;
    if (result.content) result.content = amended(result.content, answer);
    else result.output = amendedText(text, answer);
    if (answer.replacement) Object.assign(result, { attachments: undefined, structuredContent: undefined });
  }

  /** No hook follows a call that fails. Its error is met on the way to the model, in every request from then on. */
  async function judgeError({ sessionID, callID, state }: Part): Promise<void> {
    const session = sessions.get(sessionID);
    if (!session || !callID || state?.status !== 'error') return;
    const text = state.error ?? '';
    if (session.running.delete(callID)) {
      const answer = await report(sessionID, 'PostToolUse', { tool_use_id: callID, text, is_error: true });
      if (answer.warning ?? answer.replacement) session.errors.set(callID, answer);
    }
    const objection = session.errors.get(callID);
    if (objection) state.error = amendedText(text, objection);
  }

  return {
    'command.execute.before': harmless(async (command: InSession & NonNullable<Session['command']>) => {
      (await sessionWith(command.sessionID)).command = command;
    }),

    'chat.message': harmless(
      async (
        { sessionID }: InSession,
        { message, parts }: { message: { model?: { modelID: string } }; parts: Part[] },
      ) => {
        const session = await sessionWith(sessionID, message.model?.modelID);
        const { command, arguments: command_arguments } = session.command ?? {};
        session.command = undefined;
        const texts = parts
          .filter(({ type, ignored }) => type === 'text' && !ignored)
          .map(({ text, synthetic }) => ({ text, synthetic }));
        await report(sessionID, 'UserPromptSubmit', { texts, command, command_arguments });
      },
    ),

    'experimental.chat.system.transform': harmless(
      async ({ sessionID }: InSession, { system }: { system: string[] }) => {
        const [session, text] = [sessions.get(sessionID), system.join('\n')];
        if (!session || session.instructions === text || !text.includes('Instructions from: ')) return;
        session.instructions = text;
        await report(sessionID, 'InstructionsLoaded', { text });
      },
    ),

    async 'tool.execute.before'(call: Call, given: { args: unknown }): Promise<void> {
      const denial = await judgeCall(call, given);
      // opencode gives the error to the model as the call's result, and goes on.
      if (denial) throw new Error(denial);
    },

    'tool.execute.after': harmless(judgeResult),

    'experimental.chat.messages.transform': harmless(
      async (_: unknown, { messages }: { messages: { parts: Part[] }[] }) => {
        for (const part of messages.flatMap(({ parts }) => parts)) await judgeError(part);
      },
    ),

    'experimental.text.complete': harmless(({ sessionID }: InSession, { text }: { text: string }) => {
      const session = sessions.get(sessionID);
      if (session) session.lastMessage = text;
    }),

    event: harmless(({ event }: { event: { type: string; properties: InSession } }) => {
      if (event.type === 'session.idle') endTurn(event.properties.sessionID);
    }),

    dispose: harmless(async () => {
      for (const id of sessions.keys()) endTurn(id);
      const roots = [...sessions].filter(([id, { root }]) => id === root);
      await Promise.all(roots.map(([id]) => report(id, 'SessionEnd', { reason: 'exit' })));
    }),
  };
}
