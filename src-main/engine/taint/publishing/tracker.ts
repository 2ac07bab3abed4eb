// A working copy of the session's ledger, on which one event is played through.
import { posix } from 'node:path';
import type { Exposure, Held, Secret, TaintedFile, Whereabouts } from '../../facts.ts';
import type { PathTables } from '../../stakes/path-tables.ts';
import { isInside, resolvePath } from '../../stakes/paths.ts';
import type { Place } from '../../stakes/place.ts';
import type { World } from '../../stakes/world/world.ts';
import { pathOperand } from '../../stakes/zones.ts';
import type { LeakContext } from '../leaks/leak.ts';
import { PARTS, type SecretLedger } from './ledger.ts';
import { covers, isListed, patternsIn } from './path-lists.ts';
import { realSecretsIn } from './real-secrets.ts';
import type { PublishingTables } from './tables.ts';

const MAX_CHAIN = 6;
const MAX_EXPOSURES = 16;
const MAX_SPAN = 400;

export interface TrackingContext extends LeakContext {
  eventId: string;
  state: LeakContext['state'] & { ledger: SecretLedger };
  rulebook: LeakContext['rulebook'] & { publishing: PublishingTables; tables: PathTables };
  place: Place;
  world: World;
}

export const distinct = <Each extends Secret>(secrets: Each[]): Each[] => [
  ...new Map(secrets.map((secret) => [secret.id + ('path' in secret ? String(secret.path) : ''), secret])).values(),
];

export const withoutPath = ({ id, what, chain }: Held): Secret => ({ id, what, chain });

export class Tracker {
  readonly context: TrackingContext;
  readonly tables: PublishingTables;
  /** Entries are replaced and never altered, which is how the changes are found. */
  readonly now: Whereabouts;
  readonly exposures: Exposure[] = [];

  constructor(context: TrackingContext) {
    this.context = context;
    this.tables = context.rulebook.publishing;
    const { known, files, lists, branches, checkouts, builds, published } = context.state.ledger.now;
    this.now = {
      known: { ...known },
      files: { ...files },
      lists: { ...lists },
      branches: { ...branches },
      checkouts: { ...checkouts },
      builds: { ...builds },
      published: { ...published },
    };
  }

  get changes(): Partial<Whereabouts> {
    const before = this.context.state.ledger.now;
    return Object.fromEntries(
      PARTS.flatMap((part) => {
        const changed = Object.entries(this.now[part]).filter(([key, value]) => value !== before[part][key]);
        return changed.length > 0 ? [[part, Object.fromEntries(changed)]] : [];
      }),
    );
  }

  /** The path from the top of the checkout that holds it. */
  shown(path: string): string {
    const { world, place } = this.context;
    const top = world.checkoutOf({ ...place, cwd: posix.dirname(path) });
    const isInProject = world.worktrees.includes(top) || top === place.workspace;
    const real = resolvePath(top, place);
    return isInProject && isInside(path, real) ? posix.relative(real, path) : path;
  }

  is(kind: keyof PublishingTables['project_files'], path: string): boolean {
    const shown = this.shown(path);
    const within =
      shown === path
        ? path
            .split('/')
            .slice(-2)
            .join('/')
            .replace(/^tmp\//, '')
        : shown;
    return isListed(within, this.tables.project_files[kind]) === true;
  }

  isSensitive(path: string): boolean {
    const { classes = [] } = pathOperand(path, this.context.place, this.context.rulebook.tables);
    return classes.includes('project_secret') || classes.includes('credential');
  }

  secretsIn(text: string, path: string): Secret[] {
    if (text.length < 10) return [];
    // Most texts have nothing that could be a secret, and then their path need not be judged.
    if (realSecretsIn(text, 'secret_store', this).length === 0) return [];
    if (this.is('test_data', path)) return realSecretsIn(text, 'test_data', this);
    const isStore = this.isSensitive(path) && !this.is('often_committed', path);
    return realSecretsIn(text, isStore ? 'secret_store' : 'ordinary', this);
  }

  /** Adds this event to the way that each secret has come. */
  carried<Each extends Secret>(secrets: Each[]): Each[] {
    return secrets.map((secret) => {
      const chain = [...new Set([...secret.chain, this.context.eventId])];
      return { ...secret, chain: chain.length > MAX_CHAIN ? chain.toSpliced(1, 1) : chain };
    });
  }

  update(path: string, change: Partial<TaintedFile>): void {
    const file = this.now.files[path] ?? { held: [], staged: [], sensitive: this.isSensitive(path) };
    this.now.files[path] = { ...file, ...change };
  }

  /** A file of secrets that the session has not looked into is taken to hold some. */
  assume(path: string): void {
    if (this.now.files[path] || !this.isSensitive(path)) return;
    if (this.is('often_committed', path) || this.is('test_data', path)) return;
    const { fingerprinter, eventId, world } = this.context;
    const text = world.disk.textOf?.(path);
    const unread = { id: fingerprinter.digest(path), what: 'secrets', chain: [eventId] };
    // A key store is binary, and shows nothing.
    this.update(path, { held: text === undefined || text.includes('\0') ? [unread] : this.secretsIn(text, path) });
  }

  /** The files on record that a path, folder or glob takes in. */
  filesAt(glob: string): [path: string, file: TaintedFile][] {
    return Object.entries(this.now.files).filter(([path]) => covers(glob, path));
  }

  heldAt(glob: string): Held[] {
    return this.filesAt(glob).flatMap(([path, { held }]) => held.map((secret) => ({ ...secret, path })));
  }

  /** The patterns of an ignore file or manifest: those on the disk, or else those that the session has seen. */
  listAt(path: string): Whereabouts['lists'][string] | undefined {
    const { world, state } = this.context;
    const own = this.now.lists[path];
    const text = world.disk.textOf?.(path);
    if (text === undefined) return own;
    const isNewer = own && (state.ledger.isAhead || own !== state.ledger.now.lists[path]);
    if (isNewer && own.is_whole) return own;
    return { patterns: [...patternsIn(path, text), ...(isNewer ? own.patterns : [])], is_whole: true };
  }

  /** Whether ignore files of this name, from `top` down, leave the file out. Undefined when the top one is not known. */
  isIgnored(path: string, top: string, name: string): boolean | undefined {
    for (let folder = posix.dirname(path); isInside(folder, top); folder = posix.dirname(folder)) {
      const listed = isListed(posix.relative(folder, path), this.listAt(`${folder}/${name}`)?.patterns ?? []);
      if (listed !== undefined) return listed;
      if (folder === posix.dirname(folder)) break;
    }
    const isKnown = this.listAt(`${top}/${name}`)?.is_whole || this.context.world.disk.lacks?.(`${top}/${name}`);
    return isKnown ? false : undefined;
  }

  /** The guess for when the ignore files are not known. */
  isUsuallyIgnored(path: string): boolean {
    const { sensitive, status } = this.now.files[path] ?? {};
    if (status === 'untracked' || status === 'changed') return false;
    const isSecretFile = sensitive && !this.is('often_committed', path);
    return isSecretFile || this.is('usually_ignored', path);
  }

  expose(held: Held[], route: Exposure['route'], via: string, span: string): void {
    for (const secret of distinct(held)) {
      const key = `${route} ${secret.id}`;
      if (this.context.state.ledger.now.published[key] || this.exposures.length >= MAX_EXPOSURES) continue;
      // Each post has other readers, while a repository or registry that has the secret gains nothing by getting it again.
      if (route !== 'posted') this.now.published[key] = true;
      const { path } = secret;
      const chain = secret.chain.filter((id) => id !== this.context.eventId);
      const sensitive = this.now.files[path]?.sensitive;
      const shown = path.startsWith('/') || path.includes(':/') ? this.shown(path) : path;
      this.exposures.push({ ...secret, chain, route, via, span: span.slice(0, MAX_SPAN), shown, sensitive });
    }
  }
}
