// Agent Runtime Guard names its seven event types and publishes no schema, so each field has several spellings.
import type { Observation, SessionRef } from '../../../src-shared/observations.ts';
import type { TranscriptFormat, TranscriptReader } from '../transcript-format.ts';
import { observeText } from '../blocks.ts';
import { type JsonObject, objectOf, stringOf } from '../json.ts';
import { callKey, digest } from '../keys.ts';

const AGENT_ID = 'agent-runtime-guard';
const SECTIONS = [
  'args',
  'arguments',
  'input',
  'params',
  'payload',
  'data',
  'attributes',
  'resource',
  'object',
  'action',
];
const STORAGE_VERBS: [RegExp, (place: string) => string][] = [
  [/del|remove/i, (place) => `aws s3 rm ${place}`],
  [/get|read|list|head|download/i, (place) => `aws s3 ls ${place}`],
  [/^/, (place) => `aws s3 cp - ${place}`],
];

/** The first of the named fields that holds text, on the event or in one of its sections. */
type Field = (...names: string[]) => string | undefined;
type Call = [tool: string, input: unknown];

function valuesOf(event: JsonObject, ...names: string[]): unknown[] {
  const places = [event, ...SECTIONS.map((name) => objectOf(event[name]))];
  return names.flatMap((name) => places.map((place) => place[name])).filter((value) => (value ?? '') !== '');
}

const fieldsOf =
  (event: JsonObject): Field =>
  (...names) =>
    valuesOf(event, ...names).find((value) => typeof value === 'string');

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** As the command that would do the same, which the engine already reads. */
function storageCall(field: Field): Call {
  const named = field('url', 'uri', 'resource', 'object') ?? '';
  const bucket = field('bucket');
  const place = bucket
    ? `${bucket}/${field('key', 'object_key', 'path', 'prefix') ?? ''}`
    : named.replace(/^\w+:\/\//, '');
  const verb = field('operation', 'op', 'action', 'method') ?? '';
  return ['Bash', { command: STORAGE_VERBS.find(([names]) => names.test(verb))?.[1](quoted(`s3://${place}`)) }];
}

const CALLS = new Map<string, (field: Field, event: JsonObject) => Call>([
  ['shell_exec', (field, event) => ['Bash', { command: valuesOf(event, 'command', 'cmd')[0] ?? field('resource') }]],
  ['file_read', (field) => ['Read', { file_path: field('path', 'file_path', 'file', 'resource') }]],
  [
    'network_request',
    (field, event) => [
      'http_request',
      {
        url: field('url', 'uri', 'target', 'resource', 'host'),
        method: field('method'),
        body: valuesOf(event, 'body')[0],
      },
    ],
  ],
  ['oss_operation', storageCall],
  [
    'tool_call',
    (field, { args, arguments: given, input, tool_input, params, payload }) => [
      field('tool', 'tool_name', 'name') ?? 'unnamed',
      args ?? given ?? input ?? tool_input ?? params ?? payload ?? {},
    ],
  ],
]);

function typeOf({ event_type, type }: JsonObject): string | undefined {
  const name = stringOf(event_type ?? type)?.toLowerCase() ?? '';
  return CALLS.has(name) || name === 'context_received' || name === 'log_write' ? name : undefined;
}

function timeOf({ timestamp, ts, time }: JsonObject): string | undefined {
  const given = timestamp ?? ts ?? time;
  const date = new Date(
    typeof given === 'number' ? given * (given < 1e11 ? 1000 : 1) : (stringOf(given) ?? Number.NaN),
  );
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

function observationOf(type: string, event: JsonObject, id: string): Observation {
  const field = fieldsOf(event);
  const [tool, input] = CALLS.get(type)?.(field, event) ?? [];
  if (tool) return { key: callKey(id), body: { kind: 'tool_call', call_id: id, tool, input } };
  const contents = valuesOf(event, 'content', 'text', 'message', 'context', 'body');
  const text = contents.find((each) => typeof each === 'string') ?? JSON.stringify(contents[0]) ?? '';
  if (type === 'log_write') return observeText({ kind: 'model_text', text });
  // A file cannot vouch for what a user typed, so all context counts as outside content.
  return observeText({ kind: 'tool_result', call_id: null, text, channel: 'server_output' });
}

function open(file: string): TranscriptReader {
  let session: SessionRef = { id: `arg-${digest(file)}`, agent: AGENT_ID };
  const repeats = new Map<string, number>();
  return {
    session: () => session,
    read(record) {
      const event = objectOf(record);
      const type = typeOf(event);
      if (!type) return undefined;
      const content = digest(JSON.stringify(event));
      repeats.set(content, (repeats.get(content) ?? 0) + 1);
      const id = `${content}-${repeats.get(content)}`;
      session = {
        id: stringOf(event.trace_id ?? event.session_id) ?? session.id,
        agent: AGENT_ID,
        cwd: fieldsOf(event)('cwd'),
      };
      return [{ session, observation: { ...observationOf(type, event, id), sighting: id, timestamp: timeOf(event) } }];
    },
  };
}

export const runtimeGuardEvents: Omit<TranscriptFormat, 'root'> = {
  recognises(record) {
    const event = objectOf(record);
    // Many logs have a `type` of `tool_call`.
    return typeOf(event) !== undefined && ('event_type' in event || 'trace_id' in event);
  },
  open,
};
