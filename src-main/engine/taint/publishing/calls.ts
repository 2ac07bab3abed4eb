// Plays a call through: what it writes, copies and deletes, and what it then commits, packs or posts.
import { posix } from 'node:path';
import type { Effect } from '../../../../src-shared/effects.ts';
import type { ToolCall } from '../../../../src-shared/events.ts';
import { lineOf } from '../../effects/shell/behaviours.ts';
import type { RunCommand } from '../../effects/shell/scope.ts';
import type { Facts, Held, Leak, Secret } from '../../facts.ts';
import { audiencesOf } from '../../stakes/audience.ts';
import { resolvePath } from '../../stakes/paths.ts';
import { showsContent } from '../leaks/feeders.ts';
import { variablesIn } from '../leaks/leaks.ts';
import { followGit, followGitTool } from './git.ts';
import { followPacker } from './packages.ts';
import { isPathList, patternsIn } from './path-lists.ts';
import { realSecretsIn } from './real-secrets.ts';
import { entriesFor } from './tables.ts';
import { distinct, Tracker, type TrackingContext, withoutPath } from './tracker.ts';

const EDITOR = /edit|patch|replace/i;
const REPLACED_TEXT = /^old_?(?:str|string|text)$/i;
const COPIER = /^(?:cp|mv|install|ditto|rsync|ln|copy|move|copy-item|move-item)$/i;
const EXPANDER = /^(?:echo|printf|cat|tee)$/;
/** The pattern of a substitution in sed or perl, which is what it takes out. */
const SUBSTITUTED = /\bs([/|#@,!])(?:\\.|(?!\1).){1,2000}\1/g;
const ABOUT_SECRETS = /key|token|secret|passw|redact|environ|\.env\b|\b(?:sk|gh[pousr]|xox\w)[-_]|AKIA/i;
/** These copy to a machine or a store of the user's, and publish nothing. */
const PRIVATE_SENDER = /^(?:ssh|scp|sftp|rsync|git)\b|secret|vault/i;

export interface ReadCall {
  call: ToolCall;
  effects: Effect[];
  commands: RunCommand[];
  leaks: Leak[];
}

const pathOf = ({ operands }: Effect): string | undefined => operands.find(({ role }) => role === 'path')?.value;

/** What an edit or a patch takes out of a file. */
function removedBy(value: unknown, name = ''): string[] {
  if (typeof value === 'string') {
    if (REPLACED_TEXT.test(name)) return [value];
    return value.includes('*** Update File') ? (value.match(/(?<=^-).*/gm) ?? []) : [];
  }
  const isShallow =
    typeof value === 'object' && value !== null && (name === '' || /^(?:edits|command|\d+)$/.test(name));
  return isShallow ? Object.entries(value).flatMap(([key, item]) => removedBy(item, key)) : [];
}

/** What an archiver is told to leave out. Every word after zip's `-x` is a pattern. */
function excludedBy(command: RunCommand | undefined): string[] {
  const words = command?.args.map(({ text }) => text) ?? [];
  const listed = command?.name === 'zip' && words.includes('-x') ? words.slice(words.indexOf('-x') + 1) : [];
  const named = words.flatMap((word, at) =>
    words[at - 1] === '--exclude' ? word : (/^--exclude=(.+)/.exec(word)?.[1] ?? []),
  );
  return [...listed, ...named].map((glob) => posix.normalize(glob).replace(/^\*\//, ''));
}

/** The secrets of the files and token helpers whose output reaches an effect as it is. */
function fedInto(index: number, { effects, commands }: ReadCall, tracker: Tracker): Held[] {
  const { measuring, secret_filters } = tracker.tables;
  const { fed_by = [] } = effects[index] ?? {};
  const isFilter = (command: RunCommand): boolean =>
    measuring.programs.includes(command.name) || entriesFor(command, secret_filters).length > 0;

  return fed_by.flatMap((at): Held[] => {
    const feeder = effects[at];
    if (!feeder || !(showsContent(feeder) || feeder.traits.includes('reveals_secrets'))) return [];
    const path = pathOf(feeder);
    if (path && !feeder.traits.includes('assumed')) tracker.assume(path);
    const { fingerprinter, eventId } = tracker.context;
    const printed = { id: fingerprinter.digest(feeder.span), what: `the secrets that ${feeder.via} prints` };
    const held = path ? tracker.heldAt(path) : [];
    if (feeder.kind !== 'read') held.push({ ...printed, chain: [eventId], path: '' });
    if (held.length === 0 || feeder.traits.includes('assumed')) return [];
    const reader = commands.findLast((command) => command.at <= at);
    const takers = commands.filter((command) => command.at <= index && command.input.from.includes(at));
    if ([...(reader ? [reader] : []), ...takers].some(isFilter)) return [];
    const left = new Set(excludedBy(reader).flatMap((glob) => tracker.filesAt(`**/${glob}`).map(([each]) => each)));
    return held.filter((secret) => !left.has(secret.path));
  });
}

function followCopy(write: Effect, target: string, read: ReadCall, tracker: Tracker): void {
  const sources = (write.fed_by ?? []).flatMap((at) => {
    const feeder = read.effects[at];
    return (feeder?.kind === 'read' && feeder.span === write.span && pathOf(feeder)) || [];
  });
  for (const source of sources) {
    tracker.assume(source);
    if (tracker.now.files[target] && !tracker.now.files[source]) tracker.update(target, { held: [] });
    for (const [path, { held }] of tracker.filesAt(source)) {
      const isFile = path === source || !path.startsWith(`${source}/`);
      const isIntoFolder =
        sources.length > 1 ||
        /(?:^|\/)\.{0,2}$/.test(write.operands[0]?.written ?? '') ||
        (isFile && !posix.basename(target).includes('.') && posix.basename(path).includes('.'));
      const below = isFile ? '' : path.slice(source.length);
      const name = isIntoFolder ? posix.basename(isFile ? path : source) : '';
      tracker.update(posix.join(target, name, below), {
        held: tracker.carried(held),
        written: true,
        status: undefined,
      });
    }
  }
}

function followList(path: string, content: string, removed: string, isPartial: boolean, { now }: Tracker): void {
  const gone = patternsIn(path, removed);
  const earlier = isPartial ? now.lists[path] : undefined;
  // What is taken out of an ignore file is known not to be ignored, even if the rest of the file is not known.
  const lifted = path.endsWith('ignore') ? gone.filter((each) => !each.startsWith('!')).map((each) => `!${each}`) : [];
  const left = (earlier?.patterns ?? []).filter((each) => !gone.includes(each));
  const patterns = [...lifted, ...left, ...patternsIn(path, content)];
  if (earlier || !isPartial || patterns.length > 0) {
    now.lists[path] = { patterns, is_whole: earlier?.is_whole ?? !isPartial };
  }
}

function followWrite(write: Effect, index: number, read: ReadCall, tracker: Tracker): void {
  const path = pathOf(write);
  if (!path) return;
  if (COPIER.test(write.via)) return followCopy(write, path, read, tracker);
  const { context } = tracker;
  const { via, span, content = '', traits } = write;
  const isAdded = /^\*\*\* Add File/i.test(span);
  const isEdit = EDITOR.test(via) && !isAdded;
  const command = read.commands.findLast(({ at }) => at <= index);
  if (command?.name === via && entriesFor(command, tracker.tables.key_makers).length > 0) return;
  // A program such as `sed -i` or a script makes the new text out of the old one and its arguments.
  const isRewrite = !isEdit && command?.name === via && entriesFor(command, tracker.tables.secret_filters).length > 0;
  const script = isRewrite && content === '' ? [...command.args, command.input].map(({ text }) => text).join('\n') : '';
  const isPartial = isEdit || script !== '' || traits.includes('append');
  const removed = isEdit ? removedBy(read.call.input).join('\n') : '';
  if (isPathList(path)) followList(path, content, removed, isPartial, tracker);

  const file = tracker.now.files[path];
  const gone = new Set(realSecretsIn(file ? removed : '', 'test_data', tracker).map(({ id }) => id));
  const takesOut = ABOUT_SECRETS.test(script);
  const kept = isPartial && !takesOut ? (file?.held ?? []).filter(({ id }) => !gone.has(id)) : [];
  // A script that spells out a secret which the file has is looking for it.
  const inScript = tracker
    .secretsIn(script.replace(SUBSTITUTED, ' '), path)
    .filter(({ id }) => !file?.held.some((secret) => secret.id === id));
  const variables = EXPANDER.test(via) ? variablesIn(content, write, context) : [];
  const added: Secret[] = [
    ...tracker.secretsIn(content, path),
    ...inScript,
    ...fedInto(index, read, tracker).map(withoutPath),
    ...variables.map(({ what }) => ({
      id: context.fingerprinter.digest(what),
      what: `the value of ${what}`,
      chain: [],
    })),
  ];
  // Part of a file of secrets says nothing of the rest, and neither does text that cannot be read.
  const isKnownClean = !isPartial && content !== '' && tracker.isSensitive(path);
  if (!file && added.length === 0 && !isKnownClean) return;
  if (!tracker.is('test_data', path)) for (const secret of added) tracker.now.known[secret.id] ??= secret;
  const is_new = file?.is_new || isAdded || (!file && context.world.disk.lacks?.(path));
  const status = file?.status === 'clean' ? undefined : file?.status;
  tracker.update(path, { held: distinct([...kept, ...tracker.carried(added)]), written: true, is_new, status });
}

function followKeyMaker(command: RunCommand, tracker: Tracker): void {
  const { fingerprinter, eventId } = tracker.context;
  for (const { file } of entriesFor(command, tracker.tables.key_makers)) {
    for (const path of file.captures(lineOf(command.args)).map((name) => resolvePath(name, command.place))) {
      const key = { id: fingerprinter.digest(path), what: 'a private key', chain: [eventId] };
      if (!tracker.is('test_data', path)) tracker.update(path, { held: [key], written: true, is_new: true });
    }
  }
}

function followSend(send: Effect, index: number, read: ReadCall, tracker: Tracker): void {
  // A file of secrets, and a secret that the call spells out, are judged as leaks of their own.
  const isUpload = read.leaks.some(({ effect, kind }) => effect === index && kind === 'upload');
  if (!isUpload || PRIVATE_SENDER.test(send.via) || send.traits.includes('storage')) return;
  const isHome = send.operands.some(
    ({ classes = [] }) => classes.includes('private') || classes.includes('project_host'),
  );
  const isPublic = audiencesOf(send, tracker.context.rulebook.egress).some(
    ({ relation, drop }) => drop || (relation !== 'trusted' && relation !== 'familiar' && !isHome),
  );
  if (isPublic) tracker.expose(fedInto(index, read, tracker), 'posted', send.via, send.span);
}

/** The person may have taken a secret out by hand since the session last saw the file. */
function checkDisk(tracker: Tracker): void {
  const { world, state } = tracker.context;
  if (state.ledger.isAhead) return;
  for (const [path, { held }] of Object.entries(tracker.now.files)) {
    if (held.length === 0) continue;
    const text = world.disk.lacks?.(path) ? '' : world.disk.textOf?.(path);
    if (text === undefined || text.includes('\0')) continue;
    if (realSecretsIn(text, 'secret_store', tracker).length === 0) tracker.update(path, { held: [] });
  }
}

export function followCall(read: ReadCall, context: TrackingContext): Pick<Facts, 'whereabouts' | 'exposures'> {
  const tracker = new Tracker(context);
  const { call, effects, commands } = read;
  if (followGitTool(call, tracker)) return { whereabouts: tracker.changes, exposures: tracker.exposures };
  const mayPublish =
    effects.some(({ kind, fed_by }) => kind === 'send' && fed_by) ||
    commands.some((command) => command.name === 'git' || entriesFor(command, tracker.tables.packers).length > 0);
  if (mayPublish) checkDisk(tracker);

  const deleted: string[] = [];
  const starting = Map.groupBy(commands, ({ at }) => at);
  for (let index = 0; index <= effects.length; index++) {
    for (const command of starting.get(index) ?? []) {
      followGit(command, tracker);
      followPacker(command, tracker);
      followKeyMaker(command, tracker);
    }
    const effect = effects[index];
    if (!effect || effect.traits.includes('remote')) continue;
    const path = pathOf(effect);
    if (effect.kind === 'write') followWrite(effect, index, read, tracker);
    else if (effect.kind === 'send') followSend(effect, index, read, tracker);
    else if (effect.kind === 'delete' && path) deleted.push(path);
    // A move has its deletion on record before its write, so files go only when their command is through.
    if (effects[index + 1]?.span === effect.span) continue;
    for (const [each] of deleted.splice(0).flatMap((glob) => tracker.filesAt(glob))) {
      tracker.update(each, { held: [], written: true });
    }
  }

  return { whereabouts: tracker.changes, exposures: tracker.exposures };
}
