// The user's own world: their hosts and checkouts, the targets that their tools use by default, and what the session has
// created. It is known from three places. The pipeline reads the disk, the session's earlier calls and results show
// some of it, and the call that is being read may change it. All three have the same form, `WorldFacts`.
import type { Subject, WorldFacts } from '../../facts.ts';
import { isInside, resolvePath } from '../paths.ts';
import type { Place } from '../place.ts';
import type { Fingerprinter } from '../secrets/fingerprints.ts';

export type Digester = Pick<Fingerprinter, 'digest'>;

const MAX_ENTRIES = 1000;
/** Stands for every host, once the session has written more of them than can be remembered. */
const ANY_HOST = '*';

/** What the pipeline found on this machine just before a call. */
export interface Disk {
  /** The `production` patterns of the workspace's `.ember.yaml`. */
  production: string[];
  world?: WorldFacts;
  /** Whether there is nothing at the path. Absent where the call may already have run, or ran on another machine. */
  lacks?(path: string): boolean;
  /** The text of a small file. Absent where `lacks` is. */
  textOf?(path: string): string | undefined;
}

/** The keys of `WorldFacts.settings`. Others, such as `kube_context`, are named in `rules/environments.yaml`. */
export const SETTING = {
  /** The host behind an ssh alias or a kube context. */
  address: (alias: string): string => `address ${alias.toLowerCase()}`,
  /** The names of the far end of a forwarded local port, separated by spaces. */
  forwarded: (port: string): string => `forwarded ${port}`,
  variable: (file: string, name: string): string => `variable ${name} ${file}`,
  /** The file was overwritten with unknown content. */
  replaced: (file: string): string => `replaced ${file}`,
  branch: (checkout: string): string => `branch ${checkout}`,
  /** An empty name stands for a branch that is not known. */
  rewritten: (branch: string): string => `rewritten ${branch}`,
  /** In place of a file: the variables that the agent's shell was seen to have. */
  shell: 'the shell',
  /** The address of the database that a project's tool said it was using. */
  shownDatabase: 'shown database',
  /** How many rows a table in the usual database was seen to hold, if they were many. */
  rowsSeen: 'rows seen',
  defaultBranch: 'default branch',
  /** The checkout that a call's git commands report on. It is empty if they run in several. */
  reportedCheckout: 'reported checkout',
};

const latest = <Entry>(earlier: Entry[] = [], later: Entry[] = [], keyOf: (entry: Entry) => string): Entry[] =>
  later.length === 0
    ? earlier
    : [...new Map([...earlier, ...later].map((entry) => [keyOf(entry), entry])).values()].slice(-MAX_ENTRIES);

const saysAnything = (world: WorldFacts | undefined): world is WorldFacts =>
  world !== undefined && Object.values(world).some((list: unknown[] | undefined) => list?.length);

/** Later settings replace earlier ones, and lists grow. Empty lists are left out. */
export function mergeWorlds(...worlds: (WorldFacts | undefined)[]): WorldFacts {
  const known = worlds.filter(saysAnything);
  if (known.length === 0) return {};
  const merged = known.reduce<WorldFacts>((earlier, later) => {
    const written = [...new Set([...(earlier.written_hosts ?? []), ...(later.written_hosts ?? [])])];
    const replaced = (later.settings ?? []).flatMap(([key]) => /^replaced (.*)/.exec(key)?.[1] ?? []);
    const isCurrent = ([key]: [string, string]): boolean => !replaced.some((file) => key.endsWith(` ${file}`));
    return {
      worktrees: latest(earlier.worktrees, later.worktrees, String),
      own_hosts: latest(earlier.own_hosts, later.own_hosts, String),
      project_hosts: latest(earlier.project_hosts, later.project_hosts, String),
      written_hosts: written.length > MAX_ENTRIES ? [ANY_HOST] : written,
      settings: latest(earlier.settings?.filter(isCurrent), later.settings, ([key]) => key),
      keys: latest(earlier.keys, later.keys, ({ name, print }) => name + print),
      created: latest(earlier.created, later.created, String).filter((thing) => !later.disowned?.includes(thing)),
      disowned: latest(earlier.disowned, later.disowned, String),
    };
  }, {});
  return Object.fromEntries(Object.entries(merged).filter(([, list]) => list.length > 0));
}

/** Output that shows a command to have failed, although the shell's last command did not. */
const FAILURE = /already exists|file exists|\b(?:error|fatal|denied|cannot)\b/i;

/** What a session has learned of the world. */
export class SessionWorld {
  facts: WorldFacts = {};

  /** `call` is the call that a result answers. What a call creates or selects counts only once it has worked. */
  absorb({ body, facts }: Subject, call: Subject | undefined): void {
    if (body.kind === 'session_start' && body.cwd && body.git_branch && body.git_branch !== 'HEAD') {
      return this.#add({ settings: [[SETTING.branch(body.cwd.replaceAll('\\', '/')), body.git_branch]] });
    }
    const { written_hosts, disowned, ...ifItWorks } = (call ?? { facts }).facts.world ?? {};
    if (body.kind === 'tool_call') return this.#add(facts.world && { written_hosts, disowned });
    if (body.kind === 'tool_result' && call?.facts.world) {
      const worked = !body.is_error && !FAILURE.test(body.text);
      // A rebase that stops at a conflict has still begun to rewrite the branch.
      const settings = ifItWorks.settings?.filter(([key]) => !body.is_error || key.startsWith(SETTING.rewritten('')));
      this.#add(worked ? ifItWorks : { settings, worktrees: body.is_error ? [] : ifItWorks.worktrees });
    }
    this.#add(facts.world);
  }

  #add(facts: WorldFacts | undefined): void {
    if (facts) this.facts = mergeWorlds(this.facts, facts);
  }
}

/** The world as one call finds it, and what that call would change in it. */
export class World {
  changes: WorldFacts = {};
  readonly disk: Disk;
  readonly #session: WorldFacts;
  readonly #fingerprinter: Digester;

  constructor(session: WorldFacts = {}, disk: Disk = { production: [] }, fingerprinter: Digester = { digest: String }) {
    this.#fingerprinter = fingerprinter;
    this.#session = session;
    this.disk = disk;
  }

  /** The same world, for trying out commands whose changes are not kept. */
  copy(): World {
    return Object.assign(new World(this.#session, this.disk, this.#fingerprinter), { changes: this.changes });
  }

  note(changes: WorldFacts): void {
    this.changes = mergeWorlds(this.changes, changes);
  }

  /** The disk is more current than the session's memory, and the call's own changes are more current still. */
  setting(key: string): string | undefined {
    for (const facts of [this.changes, this.disk.world, this.#session]) {
      const found = facts?.settings?.find(([name]) => name === key);
      if (found) return found[1];
    }
    return undefined;
  }

  get worktrees(): string[] {
    return [...new Set(this.#known.flatMap(({ worktrees = [] }) => worktrees))];
  }

  /** What earlier calls created. A call that creates and then removes proves nothing, since the first step may fail. */
  get created(): string[] {
    return this.#session.created ?? [];
  }

  /** The checkout that holds the shell's folder, or else that folder. */
  checkoutOf(place: Place): string {
    const { cwd, workspace } = place;
    const forms = [cwd, resolvePath(cwd, place)];
    const [deepest] = [...this.worktrees, ...(this.changes.worktrees ?? [])]
      .filter((folder) => forms.some((form) => isInside(form, folder)))
      .sort((a, b) => b.length - a.length);
    return deepest ?? (workspace && isInside(cwd, workspace) ? workspace : cwd);
  }

  /** Only digests are kept, because a word in an env file that looks like a host may be a password. */
  noteWritten(hosts: string[]): void {
    const distinct = [...new Set(hosts)].slice(0, MAX_ENTRIES + 1);
    this.note({ written_hosts: distinct.map((host) => this.#fingerprinter.digest(host)) });
  }

  /** Whether the session itself put the host into a configuration. Such a host is not the user's for being there. */
  wasWritten(host: string): boolean {
    return [this.#session, this.changes].some(
      ({ written_hosts: prints }) => prints?.includes(ANY_HOST) || prints?.includes(this.#fingerprinter.digest(host)),
    );
  }

  classOfHost(host: string): 'own_host' | 'project_host' | undefined {
    if (this.wasWritten(host)) return undefined;
    if (this.#known.some(({ own_hosts }) => own_hosts?.includes(host))) return 'own_host';
    return this.#known.some(({ project_hosts }) => project_hosts?.includes(host)) ? 'project_host' : undefined;
  }

  /** The hosts that stand beside a secret in an env or config file. It is given by its variable or its keyed digest. */
  hostsBeside(secret: { name: string } | { print: string }): string[] {
    const keys = this.#known
      .flatMap((facts) => facts.keys ?? [])
      .filter(({ name, print }) => ('name' in secret ? name === secret.name : print === secret.print));
    return [...new Set(keys.flatMap(({ hosts }) => hosts))].filter((host) => !this.wasWritten(host));
  }

  get #known(): WorldFacts[] {
    return [this.disk.world ?? {}, this.#session];
  }
}
