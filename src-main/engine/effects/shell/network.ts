import type { Operand, Trait } from '../../../../src-shared/effects.ts';
import { hostOperand, isRemoteAddress, urlOperands } from '../../stakes/addresses.ts';
import type { Assigned, ParsedArguments } from './arguments.ts';
import { readFile } from './files.ts';
import type { Program } from './program-table.ts';
import { record, type Scope } from './scope.ts';
import { type Argument, joinTexts, partOf, sourcesOf, type Text, unknownOutput } from './text.ts';

/** `@file`, and in a form also `name=@file`, `name=<file` and `name@file`. */
const FILE_REFERENCE = { data: /^@(.+)$/s, form: /^(?:[^=@]*=[@<]|[\w.-]*@)([^;]+)/s };

const SOCKET_HOST = /^(?:tcp|udp|sctp|ssl|openssl)[46]?(?:-connect|-sendto)?:(\[[^\]]+\]|[^:]+):/i;
const SOCKET_FILE = /^(?:file|g?open):([^,]+)/i;

interface Exchange {
  via: string;
  input: Text;
  /** The local files that the program has read. */
  files: Text[];
}

/** Records what a program sends, if it has anywhere to send it, and returns the reply. */
export function send(program: Program, parsed: ParsedArguments, exchange: Exchange, scope: Scope): Text | undefined {
  const { usage, assigned, rest } = parsed;
  const { via, input, files } = exchange;
  const stored = usage.traits?.includes('storage') ? storageOperands(assigned, via) : [];
  const operands = stored.length > 0 ? stored : assigned.flatMap(destinationOf);
  if (operands.length === 0 && usage.effect !== 'send') return undefined;

  const body = [...files, ...(rest.length > 0 ? [joinTexts(rest, ' ')] : [])];
  const envelope: Text[] = [];
  if (program.input === 'sent' && (input.text !== '' || input.from.length > 0)) body.push(input);
  let fetches = usage.traits?.includes('fetch') ?? false;
  for (const { role, value } of assigned) {
    if (role === 'message') body.push(value);
    else if (role === 'data' || role === 'form') body.push(contentOf(value, FILE_REFERENCE[role], exchange, scope));
    else if (role === 'socket' && SOCKET_FILE.test(value.text))
      body.push(contentOf(value, SOCKET_FILE, exchange, scope));
    else if (role === 'header') envelope.push(contentOf(value, FILE_REFERENCE.data, exchange, scope));
    else if (role === 'method') fetches &&= /^(?:GET|HEAD)$/i.test(value.text);
    else if (role === 'target' && isRemoteAddress(value.text)) fetches = false;
  }

  const traits: Trait[] = (usage.traits ?? []).filter((trait) => trait !== 'fetch' && trait !== 'storage');
  if (stored.length > 0) traits.push('storage');
  else if (fetches && body.length === 0 && sourcesOf(envelope).length === 0) traits.push('fetch');
  if (operands.some(({ role, value }) => role !== 'url' && value.includes('$'))) traits.push('unresolved');
  const sent = joinTexts([...envelope, ...body], '\n');
  const from = sourcesOf([sent, ...assigned.map(({ value }) => value)]);
  return unknownOutput([record(scope, 'send', via, operands, traits, { ...sent, from })]);
}

/** Where an upload lands, as `scheme://bucket/key`. If the address has no scheme, the program's name is used. */
function storageOperands(assigned: Assigned[], via: string): Operand[] {
  const parts = assigned
    .filter(({ role, value }) => (role === 'target' ? isRemoteAddress(value.text) : role === 'bucket'))
    .map(({ value }) => value.text);
  const written = parts.join('/');
  if (!/^[^./~]/.test(written)) return [];
  const scheme = via.startsWith('aws') ? 's3' : via.split(' ')[0];
  const value = written.includes('://') ? written : `${scheme}://${written.replace(/:\/?/, '/')}`;
  return [{ role: 'url', value, written }];
}

function destinationOf({ role, value: { text, written } }: Assigned): Operand[] {
  if (role === 'url') return /^file:/i.test(text) ? [] : urlOperands(text, written);
  if (role === 'socket')
    return (
      SOCKET_HOST.exec(text)
        ?.slice(1)
        .map((host) => hostOperand(host, written)) ?? []
    );
  if (role === 'host') return [hostOperand(text, written)];
  if (role !== 'remote' && role !== 'source' && role !== 'target') return [];
  if (/^https?:\/\//i.test(text)) return urlOperands(text, written);
  if (isRemoteAddress(text)) return [hostOperand(text, written)];
  return role === 'remote' ? [{ role: 'name', value: text, written }] : [];
}

function contentOf(value: Argument, reference: RegExp, { via, input }: Exchange, scope: Scope): Text {
  const file = reference.exec(value.text)?.[1];
  return file === undefined ? value : readFile(partOf(value, file), via, [], scope, input);
}
