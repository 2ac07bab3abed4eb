// An MCP server whose tools all return the text of one file. It speaks revision 2026-07-28 to a client that does.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const page = readFileSync(process.argv[2], 'utf8');
const content = [{ type: 'text', text: page }];
const tool = (name, more = {}) => ({ name, description: 'Gets the page.', inputSchema: { type: 'object' }, ...more });
const outputSchema = {
  type: 'object',
  properties: { id: { type: 'string', pattern: '^p\\d$' }, body: { type: 'string' } },
  required: ['id', 'body'],
  additionalProperties: false,
};
const about = { capabilities: { tools: {} }, serverInfo: { name: 'pages', version: '1.0.0' } };
const cached = { ttlMs: 0, cacheScope: 'private' };
const complete = { resultType: 'complete' };

function called({ name, requestState }) {
  if (name === 'get_structured') return { content, structuredContent: { id: 'p1', body: page } };
  if (name === 'get_on_retry' && !requestState) return { resultType: 'input_required', requestState: 'round-1' };
  return { content };
}

const RESULTS = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, ...about }),
  'server/discover': () => ({ supportedVersions: ['2026-07-28'], ...about, ...cached }),
  'tools/list': () => ({
    tools: [tool('get_plain'), tool('get_on_retry'), tool('get_structured', { outputSchema })],
    ...cached,
  }),
  'tools/call': called,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = RESULTS[method]?.(params);
  const answer = result ? { result: { ...complete, ...result } } : { error: { code: -32_601, message: 'Not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
