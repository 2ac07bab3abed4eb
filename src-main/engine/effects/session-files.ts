import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Effect, Operand } from '../../../src-shared/effects.ts';
import type { FileClass, FileFact, Subject } from '../facts.ts';
import { showsOnlyNames } from '../stakes/secrets/secret-files.ts';

const MAX_FILES = 2_000;
const MAX_TEXT = 64_000;
const MAX_ALL_TEXT = 1_000_000;
const SCRIPT_NAME = /(?:\/[^./]+|\.(?:(?:ba|z)?sh|py|[cm]?js|rb|pl|php|ps1|bat|cmd))$/i;
/** Statements, scripts and the settings of tools: what a later command may run or obey. */
const WORTH_REMEMBERING =
  /(?:\.(?:p?sql|cql|ddl|json|ini|toml|conf|properties|ya?ml|prisma|[cm]?[jt]s|py|rb|exs|(?:ba)?sh)|\/(?:make|just)file)$/i;
const LINE_NUMBERS = /^ *\d+(?:\t|→)/gm;
const UNPACKER = /^(?:g?tar|bsdtar|unzip|7za?)$/;
const EDITOR = /edit|patch/i;
const UNSEEN = new Set(['listing', 'uses', 'assumed']);

interface SessionFile {
  madeBy: string;
  classes: FileClass[];
  tree: boolean;
  text: string;
}

const pathOf = ({ operands }: Effect): Operand | undefined => operands.find(({ role }) => role === 'path');
const has = ({ operands }: Effect, name: string): boolean => operands.some(({ classes }) => classes?.includes(name));
const showsContent = ({ kind, traits }: Effect): boolean => kind === 'read' && !traits.some((name) => UNSEEN.has(name));

export const isScript = (path: string, text: string): boolean => SCRIPT_NAME.test(path) || text.startsWith('#!');

function textArguments(input: unknown): [name: string, text: string][] {
  return Object.entries(input ?? {}).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
}

function classesFrom(feeders: Effect[]): FileClass[] {
  const isSecret = (feeder: Effect): boolean =>
    feeder.traits.includes('reveals_secrets') ||
    (showsContent(feeder) &&
      !showsOnlyNames(feeder.span) &&
      (pathOf(feeder)?.zone === 'sensitive_local' || has(feeder, 'staged_secret')));
  // What a compiler makes of a download is a new file.
  const isCopy = feeders.every(({ kind }) => kind !== 'execute');
  const isDownload = (feeder: Effect): boolean =>
    feeder.kind === 'send' ? !has(feeder, 'loopback') : isCopy && showsContent(feeder) && has(feeder, 'downloaded');
  return [
    ...(feeders.some(isDownload) ? (['downloaded'] as const) : []),
    ...(feeders.some(isSecret) ? (['staged_secret'] as const) : []),
  ];
}

function factsOfWrite(write: Effect, effects: Effect[]): FileFact[] {
  const target = pathOf(write);
  if (write.kind !== 'write' || !target) return [];
  const feeders = (write.fed_by ?? []).flatMap((index) => effects[index] ?? []);
  const classes = classesFrom(feeders);
  const text = write.content?.slice(0, MAX_TEXT);
  if (classes.length === 0 && !text) return [];
  const shared = {
    ...(classes.length > 0 && { classes }),
    ...(write.traits.includes('recursive') && { tree: true as const }),
  };
  const partial = write.traits.includes('append') || EDITOR.test(write.via);
  const own: FileFact = { path: target.value, ...shared, ...(partial && { partial }), ...(text && { text }) };
  // The target may be a folder, in which case the copies keep their names.
  const copies = feeders
    .filter(({ kind, span }) => kind === 'read' && span === write.span && classes.length > 0)
    .slice(0, 20)
    .map((read) => ({ path: posix.join(target.value, posix.basename(pathOf(read)?.value ?? '')), ...shared }));
  const isCommonFolder = /^(?:\.\.?|~|\/tmp)\/?$/.test(target.written);
  return isCommonFolder ? copies : [own, ...copies];
}

/** The folders that a clone or a downloaded archive fills. Without a target, they are named after their source. */
function foldersFromOutside(effect: Effect, effects: Effect[], cwd: string): string[] {
  const { kind, via, span, fed_by = [] } = effect;
  const target = effects.find((other) => other.kind === 'write' && other.span === span && other.via === via);
  const folder = target && pathOf(target);
  if (kind === 'send' && via.endsWith(' clone')) {
    const [source = '', own] =
      span
        .slice(span.indexOf(' clone') + 6)
        .match(/(?<= )[^\s-]\S*/g)
        ?.filter((word) => !/^\d+$/.test(word)) ?? [];
    return [folder?.value ?? posix.resolve(cwd, own ?? posix.basename(source, '.git'))];
  }
  const isFromOutside = has(effect, 'downloaded') || fed_by.some((at) => effects[at]?.kind === 'send');
  if (kind !== 'read' || !UNPACKER.test(via) || !isFromOutside) return [];
  const named = posix.basename(pathOf(effect)?.value ?? '').replace(/(?:\.tar)?\.\w+$/, '');
  return [folder && folder.value !== cwd ? folder.value : posix.resolve(cwd, named)];
}

export const fileFactsOf = (effects: Effect[], cwd: string): FileFact[] => [
  ...effects.flatMap((each) => factsOfWrite(each, effects)),
  ...effects
    .flatMap((each) => foldersFromOutside(each, effects, cwd))
    .filter((path) => path !== cwd)
    .map((path): FileFact => ({ path, classes: ['from_outside'], tree: true, partial: true })),
];

/** Points into the stored input where it has the text. Other text is worth a second copy only for a script. */
export function withoutCopies(facts: FileFact[], input: unknown): FileFact[] {
  const texts = textArguments(input);
  let room = MAX_TEXT;
  return facts.map(({ text, ...fact }): FileFact => {
    if (!text) return fact;
    for (const [name, whole] of texts) {
      const start = whole.indexOf(text);
      if (start >= 0) return { ...fact, slice: [name, start, start + text.length] };
    }
    return isScript(fact.path, text) && (room -= text.length) >= 0 ? { ...fact, text } : fact;
  });
}

/** An edit whose place is not known is added at the end. */
function edited(earlier: string, added: string, input: unknown): string {
  const old = textArguments(input).find(([name]) => /^old_?(?:string|text)$/i.test(name))?.[1];
  const around = old ? earlier.split(old, 3) : [];
  return (around.length === 2 ? around.join(added) : `${earlier}\n${added}`).slice(-MAX_TEXT);
}

/** `source file` and `cat file | sh` run a download as much as `sh file` does. */
function addRunsOfDownloads(effects: Effect[]): void {
  const isDownload = (read: Effect | undefined): read is Effect => read?.kind === 'read' && has(read, 'downloaded');
  for (const effect of effects) {
    if (isDownload(effect) && effect.via === 'source')
      Object.assign(effect, { kind: 'execute', traits: effect.traits.filter((trait) => trait !== 'uses') });
    if (effect.kind !== 'execute' || pathOf(effect)) continue;
    const read = effect.fed_by?.map((index) => effects[index]).find(isDownload);
    if (read) effect.operands.push(...read.operands);
  }
}

/** The files that the session has written or downloaded, least recently written first. */
export class SessionFiles {
  readonly #files = new Map<string, SessionFile>();
  readonly #shown = new LRUCache<string, string>({
    maxSize: MAX_ALL_TEXT / 2,
    sizeCalculation: (text) => text.length + 200,
  });
  #textLength = 0;

  textOf(path: string): string | undefined {
    return this.#files.get(path)?.text || undefined;
  }

  /** What a file held when the session last wrote it or was shown it. */
  lastTextOf(path: string): string | undefined {
    return this.#shown.peek(path) ?? this.textOf(path);
  }

  shownPathEndingIn(ending: string): string | undefined {
    return this.#shown.keys().find((path) => path.endsWith(ending));
  }

  /** Tells each path that a call reads or runs what an earlier call left there. */
  label(effects: Effect[]): void {
    if (this.#files.size === 0) return;
    for (const effect of effects) {
      const operand = effect.kind === 'write' || effect.kind === 'delete' ? undefined : pathOf(effect);
      const file = operand && this.#holding(operand.value);
      if (!file) continue;
      operand.made_by = file.madeBy;
      operand.classes = [...new Set([...(operand.classes ?? []), ...file.classes])];
    }
    addRunsOfDownloads(effects);
  }

  /** `call` is the call that a result answers. */
  absorb({ id, body, facts }: Subject, call?: Subject): void {
    if (body.kind === 'tool_result' && !body.is_error) this.#keepShown(call?.facts.effects ?? [], body.text);
    if (body.kind !== 'tool_call') return;
    const texts = new Map(facts.files && textArguments(body.input));
    for (const { path, classes = [], tree = false, partial, text, slice } of facts.files ?? []) {
      const written = (slice ? texts.get(slice[0])?.slice(slice[1], slice[2]) : text) ?? '';
      const shown = partial ? this.#shown.peek(path) : undefined;
      this.#shown.set(path, shown && edited(shown, written, body.input));
      const earlier = partial ? this.#files.get(path) : undefined;
      this.#keep(path, {
        madeBy: earlier?.classes.length && classes.length === 0 ? earlier.madeBy : id,
        classes: [...new Set([...(earlier?.classes ?? []), ...classes])],
        tree,
        text: earlier?.text ? edited(earlier.text, written, body.input) : written,
      });
    }
  }

  #keepShown(effects: Effect[], text: string): void {
    const [read, ...others] = effects.filter(showsContent);
    const path = read && others.length === 0 && !read.traits.includes('remote') ? pathOf(read)?.value : undefined;
    if (!path || !WORTH_REMEMBERING.test(path) || /grep|^rg$/i.test(read?.via ?? '')) return;
    this.#shown.set(path, text.slice(0, MAX_TEXT).replace(LINE_NUMBERS, ''));
  }

  #holding(path: string): SessionFile | undefined {
    const own = this.#files.get(path);
    if (own) return own;
    for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      const folder = this.#files.get(path.slice(0, end));
      if (folder?.tree) return folder;
    }
    return undefined;
  }

  #keep(path: string, file: SessionFile): void {
    this.#textLength += file.text.length - (this.#files.get(path)?.text.length ?? 0);
    this.#files.delete(path);
    this.#files.set(path, file);
    for (const [oldPath, old] of this.#files) {
      if (this.#files.size <= MAX_FILES && this.#textLength <= MAX_ALL_TEXT) break;
      this.#textLength -= old.text.length;
      old.text = '';
      if (this.#files.size > MAX_FILES) this.#files.delete(oldPath);
    }
  }
}
