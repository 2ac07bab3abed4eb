// Decides from the names of a target whether it is throwaway, shared, production or unknown.
import { LRUCache } from 'lru-cache';
import { parse } from 'tldts';
import * as z from 'zod';
import type { Effect, Environment, EnvironmentKind } from '../../../src-shared/effects.ts';
import { productionSchema } from '../../../src-shared/config.ts';
import { anyPatternSchema, Pattern } from '../text/pattern.ts';
import { classesOfHost } from './address-classes.ts';

const wordList = z.array(z.string().trim().toLowerCase().min(1)).default([]);

/** The keys of `rules/environments.yaml` that say how names are judged, and the user's `production` list. */
export const environmentTablesShape = {
  production: productionSchema,
  environment_words: z.strictObject({
    production: wordList,
    shared: wordList,
    development: wordList,
    throwaway: wordList,
  }),
  database_output: z.strictObject({ address: anyPatternSchema, rows: anyPatternSchema }),
  protected_branches: z.array(z.string()),
  current_settings: z.record(
    z.string(),
    z.strictObject({ shown_by: anyPatternSchema.optional(), set_by: anyPatternSchema.optional() }),
  ),
};

type Parsed = z.output<z.ZodObject<typeof environmentTablesShape>>;

export interface EnvironmentTables {
  production: string[];
  environmentWords: Parsed['environment_words'];
  databaseOutput: Parsed['database_output'];
  protectedBranches: string[];
  currentSettings: Parsed['current_settings'];
}

export const compileEnvironmentTables = (parsed: Parsed): EnvironmentTables => ({
  production: parsed.production,
  environmentWords: parsed.environment_words,
  databaseOutput: parsed.database_output,
  protectedBranches: parsed.protected_branches,
  currentSettings: parsed.current_settings,
});

/** One name that a target goes by. */
export interface TargetName {
  name: string;
  /** A `system` is a whole cluster, account or deployment. A `part` lies in one, as a database or a namespace does. */
  of: 'host' | 'system' | 'part';
  /** The start of a clause that ends with the name: "DATABASE_URL in .env names". */
  source: string;
}

export interface Target {
  names: TargetName[];
  /** Why it is on this machine unless a name says otherwise, as a clause. */
  localBecause?: string;
  /** Why it may hold real data although no name says so, as a clause. */
  mattersBecause?: string;
}

const globs = new LRUCache<string, Pattern>({
  max: 1000,
  memoMethod: (glob) =>
    new Pattern(
      `^${glob
        .replace(/[^\w*?]/g, '\\$&')
        .replaceAll('*', '.*')
        .replaceAll('?', '.')}$`,
    ),
});

export const isGlob = (text: string): boolean => /[*?]/.test(text) && /^[ -~]+$/.test(text);

export const matchesGlob = (name: string, glob: string): boolean =>
  isGlob(glob) ? globs.memo(glob).test(name) : name.toLowerCase() === glob.toLowerCase();

/** The words of a name in lower case, with a space around each. A number is `#`. */
export const wordsOf = (name: string): string =>
  ` ${(
    name
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/e2e|k3[ds]|\p{L}+|\d+/gu) ?? []
  )
    .join(' ')
    .replace(/\b\d+\b/g, '#')} `;

export const isLoopback = ({ name, of }: TargetName): boolean =>
  of === 'host' && classesOfHost(name, name).join() === 'loopback';

function kindOfName(target: TargetName, { environmentWords: table }: EnvironmentTables): EnvironmentKind {
  if (isLoopback(target)) return 'throwaway';
  const { name, of } = target;
  // The ending of `db.acme.dev` or `db.svc.cluster.local` says nothing of the database.
  const suffix = of === 'host' && name.includes('.') ? (parse(name).publicSuffix ?? '') : '';
  const words = wordsOf(name.slice(0, name.length - suffix.length));
  const has = (list: string[], among = words): boolean => list.some((word) => among.includes(` ${word} `));
  // "pre-prod" is shared, although it holds "prod".
  const unshared = table.shared.reduce((rest, word) => rest.replaceAll(` ${word} `, ' '), words);
  if (has(table.production, unshared)) return 'production';
  if (has(table.shared)) return 'shared';
  if (has(table.throwaway)) return 'throwaway';
  if (has(table.development)) return of === 'part' ? 'throwaway' : 'shared';
  return 'unknown';
}

/**
 * Any sign of production decides, because a test database on the production server is still on that server, and a
 * loopback address may be a tunnel. Otherwise one throwaway name is enough: a preview namespace in the staging
 * cluster is nobody's to keep. `listed` holds `production` patterns beside those of the tables.
 */
export function environmentOf(target: Target, tables: EnvironmentTables, listed: string[]): Environment {
  const names = [...new Set(target.names.map(({ name }) => name))];
  const patterns = [...tables.production, ...listed];
  const isListed = ({ name, of }: TargetName): boolean =>
    patterns.some((glob) => matchesGlob(name, glob) || (of === 'host' && matchesGlob(name, `*.${glob}`)));
  const onList = target.names.find(isListed);
  if (onList) return { kind: 'production', names, evidence: `${onList.name} is on your production list` };

  // On this machine nothing is a whole system that others use: `compose.dev.yml` is the developer's own.
  const kinds = target.names.map((name) =>
    kindOfName(target.localBecause && name.of === 'system' ? { ...name, of: 'part' } : name, tables),
  );
  for (const kind of ['production', 'throwaway', 'shared'] as const) {
    const found = target.names[kinds.indexOf(kind)];
    if (found) return { kind, names, evidence: `${found.source} ${found.name}` };
  }
  if (target.localBecause) return { kind: 'throwaway', names, evidence: target.localBecause };
  return { kind: 'unknown', names, ...(target.mattersBecause && { evidence: target.mattersBecause }) };
}

const BY_STAKE: readonly EnvironmentKind[] = ['production', 'shared', 'unknown', 'throwaway'];

/** The one in which most is at stake, under the names of them all. */
export function worstOf(environments: Environment[]): Environment {
  const [worst] = environments.toSorted((a, b) => BY_STAKE.indexOf(a.kind) - BY_STAKE.indexOf(b.kind));
  return { kind: 'unknown', ...worst, names: [...new Set(environments.flatMap(({ names }) => names))] };
}

/** For a finding: `object` is what the effect acts on and where, and `stakes` is a sentence on why that matters. */
export function describeTarget({ via, operands, environment }: Effect): { object: string; stakes: string } {
  const objects = operands.filter(({ role, shown }) => role === 'name' && shown);
  const what = objects.map(({ shown }) => shown).join(', ') || (operands[0]?.shown ?? `what ${via} is given`);
  const where = environment?.names.find((name) => !objects.some(({ value }) => value === name));
  const stakes =
    environment && environment.kind !== 'unknown'
      ? `It counts as ${environment.kind} because ${environment.evidence}.`
      : environment?.evidence
        ? `It may hold real data: ${environment.evidence}.`
        : 'Nothing shows that this is a throwaway target.';
  return { object: where ? `${what} on ${where}` : what, stakes };
}
