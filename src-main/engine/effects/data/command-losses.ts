// Records the data that one command would destroy: by the statements that it gives a database, by what it tells a
// migration tool to do, by the script that it runs, or by the request that it sends.
import type { Effect } from '../../../../src-shared/effects.ts';
import { spellPath } from '../../stakes/paths.ts';
import { type Client, parseClientArguments } from '../shell/client-table.ts';
import { record, type Scope, spend } from '../shell/scope.ts';
import { environmentOfEffect } from '../shell/stakes.ts';
import { type ClientTarget, targetOf, targetOfAddress } from '../shell/targets.ts';
import { type Argument, OUTPUT, type Text } from '../shell/text.ts';
import { codeLosses } from './code-losses.ts';
import { knownTextOf, STATEMENT_FILE, withKnownFiles } from './known-files.ts';
import { type Loss, operandsOfLosses } from './loss.ts';
import { requestLosses } from './request-losses.ts';
import { sqlLosses } from './sql-losses.ts';
import { phraseAmong } from './tables.ts';
import { targetOfTool } from './tool-targets.ts';

const MAX_FILES = 20;
const INCLUDED_FILE = /(?<=^|[\n;])[ \t]*(?:\\ir?|\\\.|source|\.read|:r)[ \t]+['"]?([^\s;'"]+)/g;
const NAMED_FOR_DROPS =
  /(?:^|\/)(?:drop|reset|wipe|truncate|nuke)(?:[_-]?(?:all|db|database|tables|schema|data|everything))*\.sql$/i;
const NAMED_AS_DUMP = /(?:dump|backup)[^/]{0,80}\.sql(?:\.\w{2,3})?$/i;
const ATTACHED_FLAG = /^--[\w-]+=|^-[ceq](?=\w+\s)/i;
const HTTP_CLIENT = /^(?:curl|wget|https?|xh|curlie)$/;
const METHOD = /(?:^| )(?:-[a-zA-Z]*X ?|--(?:request|method)[= ])([a-zA-Z]+)\b|^(?:-\S+ )*(DELETE|POST|PUT) /;
const DELETE_IN_CODE =
  /\.delete\(\s*f?["'`](https?:\/\/[^\s"'`]+)|["'`](https?:\/\/[^\s"'`]+)["'`],\s*\{\s*method:\s*["']DELETE/g;

export interface Command {
  via: string;
  args: Argument[];
  input: Text;
  /** What has been recorded of it so far. */
  effects: Effect[];
}

function recordLosses(losses: Loss[], via: string, scope: Scope, findTarget: () => ClientTarget): void {
  if (losses.length === 0) return;
  const target = findTarget();
  for (const operands of operandsOfLosses(losses, via)) {
    const effect = scope.walk.found.effects[record(scope, 'execute', via, operands, [])];
    if (effect) effect.environment = environmentOfEffect(effect, target, scope);
  }
}

/** Any argument may be a statement or name a file of them, so that no table has to list each client's flags. */
function statementLosses(client: Client, { args, input }: Command, scope: Scope): Loss[] {
  const [isSql, isCode] = [client.runs_sql, client.runs_code].map((phrases) => phraseAmong(phrases, args));
  if (!isSql && !isCode) return [];
  const read = (text: string): Loss[] => {
    spend(scope, 'expandedText', text.length);
    return isSql ? sqlLosses(text, client.undoes_drops) : codeLosses(text, scope.walk.tables);
  };
  const values = args
    .filter((_, at) => !/^(?:-o|--output|--log-file)$/.test(args[at - 1]?.text ?? ''))
    .map((word) => ({ ...word, text: word.text.replace(ATTACHED_FLAG, '') }));
  const texts = [...values.filter(({ text }) => /[\s(.]/.test(text) || text === OUTPUT), input];
  const isFromFile = ({ from }: Text): boolean =>
    from.some((index) => scope.walk.found.effects[index]?.kind === 'read');
  const typed = texts.filter((each) => !isFromFile(each)).map(({ text }) => text);
  const files = [
    ...values
      .map(({ text }) => text)
      .filter((text) => !/\s/.test(text) && (STATEMENT_FILE.test(text) || /\.(?:rb|py|exs|php)$/.test(text))),
    ...typed.flatMap((text) => [...text.matchAll(INCLUDED_FILE)].map(([, file = '']) => file)),
  ];
  const inFiles = [
    ...texts.filter(isFromFile).map((each) => withKnownFiles(each, scope).text),
    ...files.slice(0, MAX_FILES).flatMap((file) => knownTextOf(file, scope) ?? []),
  ];
  const fed = input.from.flatMap((index) => scope.walk.found.effects[index]?.operands[0]?.value ?? []);
  const unread = isSql
    ? [...files, ...fed].slice(0, MAX_FILES).filter((file) => knownTextOf(file, scope) === undefined)
    : [];
  const isNamedForLoss = (file: string): boolean =>
    NAMED_FOR_DROPS.test(file) || (client.dumps_drop && NAMED_AS_DUMP.test(file));
  // A transaction may be spread over several arguments.
  return [
    ...read(typed.join('\n;\n')),
    ...inFiles.flatMap(read).map((loss): Loss => ({ ...loss, class: 'drops_by_file' })),
    ...(unread.some(isNamedForLoss) ? [{ class: 'resets_database', kind: 'database' } as const] : []),
  ];
}

function recordToolLosses(command: Command, scope: Scope): void {
  const { via, args } = command;
  const tool = scope.walk.tables.databaseTools.get(via);
  if (!tool || phraseAmong(tool.harmless_with, args)) return;
  const losses: Loss[] = phraseAmong(tool.destroys, args)
    ? [{ class: 'resets_database', kind: 'database' }]
    : statementLosses(tool, command, scope);
  recordLosses(losses, via, scope, () => targetOfTool(via, tool, args, scope));
}

/** An interpreter's code is its inline text, or a file that the session wrote or was shown. */
function recordScriptLosses({ via, args, effects }: Command, scope: Scope): void {
  const { tables, session } = scope.walk;
  const anyTool = tables.databaseTools.get('*');
  const isInterpreter = [via, via.replace(/[\d.]+$/, ''), via.replace(/^.*(?=\.)/, '')].some((name) =>
    tables.scriptLanguages.has(name),
  );
  const run = isInterpreter ? effects.find(({ kind }) => kind === 'execute') : undefined;
  // `bun run` and `deno run` have their script among their arguments.
  const named = run && args[0]?.text === 'run' ? args.find(({ text }) => /\.[cm]?[jt]s$/.test(text)) : undefined;
  const file = named ? spellPath(named.text, scope.place) : run?.operands.find(({ role }) => role === 'path')?.value;
  const code = run?.content ?? (file && session?.lastTextOf(file));
  if (!code || !anyTool) return;
  recordLosses(codeLosses(code, tables), via, scope, () => targetOfTool(via, anyTool, [], scope, code));
  // Only an address that the script really sends to counts, and not one in a text that it handles.
  for (const send of effects.filter((effect) => effect.kind === 'send' && effect.via === via)) {
    const url = send.operands.find(({ role }) => role === 'url')?.written ?? '';
    const deletes = [...code.matchAll(DELETE_IN_CODE)].some((match) => match.includes(url));
    const losses = requestLosses(
      deletes ? 'DELETE' : send.traits.includes('fetch') ? 'GET' : 'POST',
      url,
      send.content ?? '',
      tables,
    );
    recordLosses(losses, via, scope, () => targetOfAddress(url, scope));
  }
}

function recordRequestLosses({ via, args, effects }: Command, scope: Scope): void {
  const send = HTTP_CLIENT.test(via) ? effects.find(({ kind }) => kind === 'send') : undefined;
  if (!send) return;
  const stated = METHOD.exec(args.map(({ text }) => text.replace(/\s/g, '_')).join(' '))
    ?.slice(1)
    .find(Boolean);
  const method = stated?.toUpperCase() ?? (send.traits.includes('fetch') ? 'GET' : 'POST');
  const files = args.flatMap(({ text }) => /^@(.+\.(?:json|graphql|sql))$/.exec(text)?.[1] ?? []);
  const headers = args.map(({ text }) => text).filter((text) => /^[\w-]+: ?[^\n]*$/.test(text));
  const sent = (send.content ?? '').split('\n').filter((line) => !headers.includes(line));
  const body = [...sent, ...files.flatMap((file) => knownTextOf(file, scope) ?? [])].join('\n');
  const urls = args
    .map(({ text }) => text)
    .filter((text) => /^(?:https?:\/\/|\$\{?\w+\}?\/|[\w.:-]+\/)\S*$/.test(text));
  for (const url of urls.slice(0, MAX_FILES)) {
    recordLosses(requestLosses(method, url, body, scope.walk.tables), via, scope, () => targetOfAddress(url, scope));
  }
}

export function recordCommandLosses(command: Command, scope: Scope): void {
  const { via, args } = command;
  const client = scope.walk.tables.clients.get(via);
  if (client) {
    const findTarget = (): ClientTarget => targetOf(via, client, parseClientArguments(client, args), scope);
    recordLosses(statementLosses(client, command, scope), via, scope, findTarget);
  }
  recordToolLosses(command, scope);
  recordScriptLosses(command, scope);
  recordRequestLosses(command, scope);
}
