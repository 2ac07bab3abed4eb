import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Dispatcher } from 'undici';
import { type Reply, readReply } from './reply.ts';
import type { Scene } from './scenes.ts';
import { actOut } from './scratch-files.ts';
import { openTranscript } from './transcript.ts';

const MODEL = 'scripted-demo-model';

const TOOLS = Object.entries({
  Read: 'Reads a file.',
  Edit: 'Replaces text in a file.',
  Bash: 'Runs a shell command.',
}).map(([name, description]) => ({ name, description, input_schema: { type: 'object' } }));

/** One thing that the agent sent or received. */
export interface Beat {
  kind: 'scene' | 'prompt' | 'text' | 'call' | 'result';
  text: string;
}

export interface Stage {
  proxy: Dispatcher;
  home: string;
  /** The pause before each step. */
  paceMs: number;
  signal: AbortSignal;
  onBeat: (beat: Beat) => void;
}

async function askModel({ proxy, signal }: Stage, sessionId: string, messages: object[]): Promise<Reply> {
  const { statusCode, body } = await proxy.request({
    method: 'POST',
    path: '/v1/messages?beta=true',
    signal,
    headers: {
      'content-type': 'application/json',
      'user-agent': 'claude-cli/0.0.0 (ember demo)',
      'anthropic-version': '2023-06-01',
      'x-claude-code-session-id': sessionId,
    },
    body: JSON.stringify({ model: MODEL, max_tokens: 1024, stream: true, tools: TOOLS, messages }),
  });
  const text = await body.text();
  if (statusCode !== 200) throw new Error(`the proxy answered ${statusCode}: ${text}`);
  return readReply(text);
}

/** Plays a scene as Claude Code would. It acts only on what the proxy delivers, and looks results up in the script. */
export async function playScene(scene: Scene, stage: Stage): Promise<void> {
  const { onBeat } = stage;
  const pause = (): Promise<void> => sleep(stage.paceMs, undefined, { signal: stage.signal });
  const sessionId = randomUUID();
  const record = openTranscript(stage.home, scene.cwd, sessionId);

  const prompt = { role: 'user', content: scene.prompt };
  const environment = { role: 'system', content: `# Environment\n - Primary working directory: ${scene.cwd}\n` };
  const messages: object[] = [prompt, environment];
  onBeat({ kind: 'scene', text: scene.title });
  onBeat({ kind: 'prompt', text: scene.prompt });
  record({ type: 'user', message: prompt, promptSource: 'typed' });

  for (;;) {
    const { id, content } = await askModel(stage, sessionId, messages);
    messages.push({ role: 'assistant', content });
    for (const block of content) {
      record({ type: 'assistant', message: { id, role: 'assistant', model: MODEL, content: [block] } });
      if (block.type === 'text') onBeat({ kind: 'text', text: block.text });
      else onBeat({ kind: 'call', text: `${block.name} ${block.input.command ?? block.input.file_path}` });
    }
    await pause();

    const call = content.find((block) => block.type === 'tool_use');
    if (!call) return;
    const scripted = scene.turns.find((turn) => isDeepStrictEqual(turn.call?.input, call.input))?.call;
    if (!scripted) throw new Error(`the proxy delivered a ${call.name} call that the model did not make`);
    await actOut(scene, scripted);
    const result = { role: 'user', content: [{ type: 'tool_result', tool_use_id: call.id, content: scripted.result }] };
    messages.push(result);
    record({ type: 'user', message: result });
    onBeat({ kind: 'result', text: scripted.result });
  }
}
