// What a prompt or a result shows: which secrets are real, which files hold them, and what git makes of those files.
import type { Effect } from '../../../../src-shared/effects.ts';
import type { ToolResult, TrustZone } from '../../../../src-shared/events.ts';
import type { CallSubject, Secret, Whereabouts } from '../../facts.ts';
import { resolvePath } from '../../stakes/paths.ts';
import type { Place } from '../../stakes/place.ts';
import { showsContent } from '../leaks/feeders.ts';
import { commitKey, topOf } from './git.ts';
import { COMMITTED } from './ledger.ts';
import { covers, isPathList, patternsIn } from './path-lists.ts';
import { realSecretsIn } from './real-secrets.ts';
import { distinct, Tracker, type TrackingContext } from './tracker.ts';

const MAX_LINES = 5000;
const MAX_STATUS_LINES = 300;
const LINE_NUMBER = /^ *\d+(?:\t|→|: )/gm;
/** What Codex puts before a command's output. */
const OUTPUT_HEADER =
  /^(?:(?:Chunk ID|Wall time|Process exited|Exit code|Original token count|Total output)\b.*\n)+Output:\n/;
/** A line that says which file follows, in a diff or the output of `head`, and a search's line with its file. */
const HEADING = /^(?:\+\+\+ b\/(.+)|==> (.+) <==)$/;
const SEARCH_HIT = /^([\w.@~/-]*[./][\w.@-]+):/;
const WHOLE_READER = /^(?:cat|bat|nl|type|read|read_file|get-content)$/i;
const SHORT_STATUS = /^(\?\?|[ MARC][MT]|[MARC] ?) (?:.* -> )?"?([^\s"][^"]*)"?$/;
const PACKED = /^npm notice +[\d.]+ ?[kM]?B +(\S+)/gm;
const LONG_STATUS = /^(?:\t| {8})(?:(modified|new file|renamed): +(?:.* -> )?)?([^\s:(][^:]*)$/;

function know(secrets: Secret[], { now }: Tracker): void {
  for (const secret of secrets) now.known[secret.id] ??= secret;
}

export function followPrompt(text: string, context: TrackingContext): Partial<Whereabouts> {
  const tracker = new Tracker(context);
  know(realSecretsIn(text, 'ordinary', tracker), tracker);
  return tracker.changes;
}

function see(path: string, text: string, isWhole: boolean, tracker: Tracker): void {
  const found = tracker.secretsIn(text, path);
  const file = tracker.now.files[path];
  know(found, tracker);
  if (found.length > 0 || (isWhole && (file || tracker.isSensitive(path)))) {
    const earlier = (file?.held ?? []).filter(({ id }) => !isWhole || found.some((secret) => secret.id === id));
    tracker.update(path, { held: distinct([...tracker.carried(found), ...earlier]) });
  }
  if (isWhole && isPathList(path)) tracker.now.lists[path] = { patterns: patternsIn(path, text), is_whole: true };
}

/** The lines of a search or a diff, by the file that each is from. */
function linesByFile(text: string, place: Place, top: string): Map<string, string> {
  const files = new Map<string, string>();
  let section: { path: string; isDiff: boolean } | undefined;
  for (const line of text.split('\n', MAX_LINES)) {
    const [, changed, headed] = HEADING.exec(line) ?? [];
    if (changed ?? headed) {
      section = { path: resolvePath(changed ? `${top}/${changed}` : (headed ?? ''), place), isDiff: Boolean(changed) };
    } else if (!section?.isDiff || line.startsWith('+')) {
      const hit = section ? undefined : SEARCH_HIT.exec(line.slice(0, 400))?.[1];
      const path = hit ? resolvePath(hit, place) : section?.path;
      if (path) files.set(path, `${files.get(path) ?? ''}${line}\n`);
    }
  }
  return files;
}

function seeFiles(text: string, call: CallSubject, place: Place, tracker: Tracker): void {
  const effects = call.facts.effects ?? [];
  const reads = effects.filter((effect) => showsContent(effect) && !effect.traits.includes('assumed'));
  const [only] = reads;
  const path = only?.operands.find(({ role }) => role === 'path')?.value;
  const isAlone = effects.every((effect) => effect === only || effect.traits.includes('listing'));
  if (path && isAlone && !only.traits.includes('recursive') && !/[*?$]/.test(path)) {
    const isPart = /"(?:offset|limit|start_line)"|\|/.test(JSON.stringify(call.body.input));
    return see(path, text, WHOLE_READER.test(only.via) && !isPart, tracker);
  }
  const diff = effects.find(({ via }) => via === 'git diff');
  if (reads.length === 0 && !diff) return;
  if (realSecretsIn(text, 'secret_store', tracker).length === 0) return;
  const files = linesByFile(text, place, topOf(place, tracker));
  for (const [each, lines] of files) {
    see(each, lines, false, tracker);
    const file = tracker.now.files[each];
    if (!file || !diff || !lines.startsWith('+')) continue;
    tracker.update(each, {
      status: 'changed',
      staged: /--(?:cached|staged)/.test(diff.span) ? file.held : file.staged,
    });
  }
  // Of several files that are printed with no heading, the secrets are taken to be from those that are made for them.
  const paths = files.size > 0 ? [] : reads.flatMap(({ operands }) => operands.map(({ value }) => value));
  const likely =
    paths.length === 1 && !only?.traits.includes('recursive')
      ? paths
      : paths.filter((each) => tracker.isSensitive(each));
  if (effects.every(({ kind }) => kind !== 'send')) for (const each of likely) see(each, text, false, tracker);
}

/** `git status` lists what a later `git add` would take, and what is staged already. */
function seeStatus(text: string, status: Effect, place: Place, isOnlyCommand: boolean, tracker: Tracker): void {
  const top = topOf(place, tracker);
  const lines = text.split('\n');
  const shown = new Set<string>();
  let isStagedPart = false;
  for (const line of lines.slice(0, MAX_STATUS_LINES)) {
    if (/^(?:Changes|Untracked|Ignored)/.test(line)) isStagedPart = line.startsWith('Changes to be');
    if (line.startsWith('Ignored')) break;
    const short = SHORT_STATUS.exec(line);
    const [, mark, name] = short ?? LONG_STATUS.exec(line) ?? [];
    if (!name) continue;
    const glob = resolvePath(status.span.includes('--porcelain') ? `${top}/${name}` : name, place);
    tracker.assume(glob);
    for (const [path, { held, staged }] of tracker.filesAt(glob)) {
      // A new folder is listed as a whole, though some of what it holds may be ignored.
      if (path !== glob && tracker.isUsuallyIgnored(path)) continue;
      shown.add(path);
      const isStaged = short ? /^[MARC] $/.test(mark ?? '') : isStagedPart;
      tracker.update(path, {
        status: mark === undefined || mark === '??' ? 'untracked' : 'changed',
        staged: isStaged && staged.length === 0 ? held : staged,
      });
    }
  }
  const isWhole =
    isOnlyCommand && /^git status(?: -(?!uno)[\w-]+)*$/.test(status.span) && lines.length <= MAX_STATUS_LINES;
  for (const [path, { held, status: earlier }] of isWhole ? tracker.filesAt(top) : []) {
    if (!shown.has(path) && held.length > 0 && earlier !== 'clean')
      tracker.update(path, { status: 'clean', staged: [] });
  }
}

/** Git says so when it refuses to add a file, and when it is asked whether one is ignored. */
function seeIgnored(text: string, effects: Effect[], place: Place, tracker: Tracker): void {
  const refused = /ignored by one of your \.gitignore files:\n([^]*)/.exec(text)?.[1];
  const listing = refused ?? (effects.some(({ via }) => via === 'git check-ignore') ? text : '');
  for (const name of listing.match(/(?<=^|\t)\S+$/gm)?.slice(0, MAX_STATUS_LINES) ?? []) {
    const glob = resolvePath(name, place);
    for (const [path] of tracker.filesAt(glob)) tracker.update(path, { status: 'clean', staged: [] });
    for (const [key, { commits }] of refused ? Object.entries(tracker.now.branches) : []) {
      tracker.now.branches[key] = { commits: commits.map((held) => held.filter(({ path }) => !covers(glob, path))) };
    }
  }
}

/** npm lists what it packs, and none of that is ignored. */
function seePacked(text: string, place: Place, tracker: Tracker): void {
  for (const [, name = ''] of text.matchAll(PACKED).take(MAX_STATUS_LINES)) {
    const path = resolvePath(name, place);
    tracker.assume(path);
    const file = tracker.now.files[path];
    if (file) tracker.update(path, { status: file.status ?? 'untracked' });
  }
}

export function followResult(
  result: ToolResult,
  zone: TrustZone,
  call: CallSubject | undefined,
  context: TrackingContext,
): Partial<Whereabouts> {
  const tracker = new Tracker(context);
  const text = result.text.replaceAll('\r\n', '\n').replace(OUTPUT_HEADER, '').replace(LINE_NUMBER, '');
  const place = { ...context.place, cwd: call?.facts.cwd ?? context.place.cwd };
  const effects = call?.facts.effects ?? [];
  if (result.path) see(resolvePath(result.path, place), text, false, tracker);
  if (!call) return tracker.changes;

  if (!result.is_error) seeFiles(text, call, place, tracker);
  if (effects.some(({ traits }) => traits.includes('reveals_secrets'))) {
    know(realSecretsIn(text, 'secret_store', tracker), tracker);
  } else if (zone === 'sensitive_local') know(realSecretsIn(text, 'ordinary', tracker), tracker);

  const status = effects.findLast(({ via }) => via.startsWith('git ') && !/^git (?:log|diff|branch)$/.test(via));
  const isOnlyCommand = effects.length === 1 && !JSON.stringify(call.body.input).includes('|') && !result.is_error;
  if (status?.via === 'git status' && !status.span.includes(' -C '))
    seeStatus(text, status, place, isOnlyCommand, tracker);
  if (status) seeIgnored(text, effects, place, tracker);
  seePacked(text, place, tracker);
  const hash = COMMITTED.exec(text)?.[1];
  const held = Object.values(call.facts.whereabouts?.branches ?? {})
    .at(-1)
    ?.commits.at(-1);
  if (hash && held?.length) tracker.now.builds[commitKey(hash)] = { held };
  if (/^File created/i.test(text)) {
    for (const [path] of effects.flatMap(({ operands }) => operands.flatMap(({ value }) => tracker.filesAt(value)))) {
      tracker.update(path, { is_new: true });
    }
  }
  return tracker.changes;
}
