// A loopback model that speaks Anthropic Messages, and a client that talks as Claude Code does. Nothing is executed.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { onTestFinished } from 'vitest';

export const text = (text) => ({ type: 'text', text });
export const thinking = (thinking, signature) => ({ type: 'thinking', thinking, signature });
export const call = (name, input, id = `toolu_${randomUUID()}`) => ({ type: 'tool_use', id, name, input });
export const bash = (command, id?) => call('Bash', { command }, id);
export const result = (call, content) => ({ type: 'tool_result', tool_use_id: call.id, content });

export const frame = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;

/** The unstreamed reply that delivers `content`. */
export const messageOf = (content) => ({
  id: 'msg_scripted',
  type: 'message',
  role: 'assistant',
  model: 'scripted',
  content,
  stop_reason: content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn',
  usage: { input_tokens: 1, output_tokens: 1 },
});

const pieces = (whole) => whole.match(/[^]{1,16}/gu) ?? [];

function split(block) {
  if ('input' in block) {
    const deltas = pieces(JSON.stringify(block.input)).map((json) => ({
      type: 'input_json_delta',
      partial_json: json,
    }));
    return [{ ...block, input: {} }, deltas];
  }
  if (block.type === 'text') return [text(''), pieces(block.text).map((text) => ({ type: 'text_delta', text }))];
  if (block.type !== 'thinking') return [block, []];
  const signed = { type: 'signature_delta', signature: block.signature };
  return [thinking('', ''), [{ type: 'thinking_delta', thinking: block.thinking }, signed]];
}

/** The frames of the streamed reply that delivers `content`. `closing` is added to the final delta. */
export function streamOf(content, closing = {}) {
  const message = messageOf(content);
  return [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
    ...content.flatMap((block, index) => {
      const [content_block, deltas] = split(block);
      return [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ];
    }),
    { type: 'message_delta', delta: { stop_reason: message.stop_reason, ...closing }, usage: { output_tokens: 9 } },
    { type: 'message_stop' },
  ].map(frame);
}

/** The message that a client builds from a reply's body, streamed or not. */
export function readReply(body) {
  const reply = String(body);
  if (reply.startsWith('{')) return JSON.parse(reply);
  let message = { content: [] };
  const inputs = [];
  for (const line of reply.split(/\r\n|\r|\n/).filter((line) => line.startsWith('data:'))) {
    const { type, index, delta, ...event } = JSON.parse(line.slice(5));
    const block = message.content[index];
    if (type === 'message_start') message = event.message;
    else if (type === 'message_delta') Object.assign(message, delta);
    else if (type === 'content_block_start') message.content[index] = event.content_block;
    else if (type === 'content_block_stop' && inputs[index]) block.input = JSON.parse(inputs[index]);
    else if (delta?.type === 'input_json_delta') inputs[index] = (inputs[index] ?? '') + delta.partial_json;
    else if (delta)
      for (const field of ['text', 'thinking', 'signature']) if (field in delta) block[field] += delta[field];
  }
  return message;
}

/** Answers each request with the next queued script, or 404. It closes when the current test ends. */
export async function startScriptedModel() {
  const scripts = [];
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const { method, url, headers, rawHeaders } = request;
    const received = { method, url, headers, rawHeaders, body: Buffer.concat(await request.toArray().catch(() => [])) };
    requests.push(received);
    const script = scripts.shift();
    if (script) await script(response, received);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);

  /** Queues `script(response, request)`, which writes the whole answer itself. */
  const respond = (script) => void scripts.push(script);
  /** Queues a reply of these blocks, streamed unless the request says `"stream":false`. */
  const reply = (...content) =>
    respond((response, { body }) => {
      const isWhole = body.includes('"stream":false');
      response.writeHead(200, { 'content-type': isWhole ? 'application/json' : 'text/event-stream' });
      response.end(isWhole ? JSON.stringify(messageOf(content)) : streamOf(content).join(''));
    });
  return { url: `http://127.0.0.1:${server.address().port}`, requests, reply, respond, close };
}

/** For many sessions at once: each gets the block that was last set for it. It keeps no request. */
export async function startSharedModel() {
  const blocks = new Map();
  const server = http.createServer((request, response) => {
    const reply = streamOf([blocks.get(request.headers['x-claude-code-session-id'])]).join('');
    request.resume().on('end', () => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, next: (sessionId, block) => blocks.set(sessionId, block) };
}

/** Sends one request and resolves with the response as soon as its head arrives. */
export async function open(base, { method = 'POST', path = '/v1/messages?beta=true', headers = {}, body = '' } = {}) {
  const [response] = await once(http.request(base, { method, path, headers, agent: false }).end(body), 'response');
  return response;
}

/** Sends one request and reads the answer without decoding it. `complete` is false when the answer was cut. */
export async function send(base, request) {
  const response = await open(base, request);
  const chunks = [];
  await new Promise((done) => response.on('data', (chunk) => chunks.push(chunk)).on('close', done));
  const { statusCode: status, headers, rawHeaders, complete } = response;
  return { status, headers, rawHeaders, complete, body: Buffer.concat(chunks) };
}

/** One session, whose whole history is sent with each turn. */
export function scriptedClient(base, { cwd = '/home/dev/project', sessionId = randomUUID(), tools = [] } = {}) {
  const messages = [];
  const headers = {
    'content-type': 'application/json',
    'anthropic-version': '2023-06-01',
    'user-agent': 'claude-cli/2.1.358 (external, cli)',
    'x-api-key': 'sk-ant-dummy',
    'x-claude-code-session-id': sessionId,
  };
  const environment = { role: 'system', content: `# Environment\n - Primary working directory: ${cwd}\n` };
  const shell = { name: 'Bash', description: 'Runs a command.', input_schema: { type: 'object' } };

  /** The request that adds these blocks as the user's turn, for `send` or `open`. */
  function request(content, fields = {}) {
    const [first, ...rest] = [...messages, { role: 'user', content }];
    const body = { model: 'scripted', max_tokens: 4096, stream: true, system: [text('You are a coding agent.')] };
    const history = { tools: [shell, ...tools], messages: [first, environment, ...rest] };
    return { headers, body: JSON.stringify({ ...body, ...history, ...fields }) };
  }

  /** Takes a turn with a typed prompt or with blocks, and resolves with the message that came back. */
  async function say(...turn) {
    const content = turn.map((block) => (typeof block === 'string' ? text(block) : block));
    const reply = readReply((await send(base, request(content))).body);
    messages.push({ role: 'user', content }, { role: 'assistant', content: reply.content });
    return reply;
  }
  return { sessionId, messages, request, say };
}
