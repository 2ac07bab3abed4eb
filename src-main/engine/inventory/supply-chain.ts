import type { AuditFacts, Subject } from '../facts.ts';

/** One line of vetpkg's findings. Without a version it speaks of them all. */
export interface PackageReport {
  name: string;
  version?: string;
  ecosystem?: string;
  isFlagged: boolean;
  reason?: string;
}

/** By `packageKey`. */
export type PackageReports = ReadonlyMap<string, readonly PackageReport[]>;

export interface PackageUse {
  name: string;
  version?: string;
  /** The program that installs or starts it. */
  via?: string;
}

const MAX_FLAGGED = 8;
const ECOSYSTEMS: [ecosystem: RegExp, programs: RegExp][] = [
  [/^(?:npm|node|javascript)$/, /^(?:p?np[mx]|yarn|bunx?|node)\b/],
  [/^(?:pypi|pip|python)$/, /^(?:pip|uv|poetry|python)/],
  [/^(?:cargo|crates(?:\.io)?|rust)$/, /^cargo\b/],
];

/** PyPI takes `-`, `_` and `.` for one another. */
export const packageKey = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** Reads `name@1.2.3`, `name[extra]==1.2.3` and a path into `node_modules`. A range or a tag names no version. */
export function packageUseOf(word: string, via?: string): PackageUse {
  const installed = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(word.replaceAll('\\', '/'))?.[1];
  const [, name = word, version] =
    /^(@?[^@=<>~!:[]+)(?:\[[^\]]*\])?(?:(?:@|==|:)v?(\d+\.\d+\.[\w.+-]+)$)?/.exec(installed ?? word) ?? [];
  return { name, version, via };
}

function isAbout({ version, ecosystem = '' }: PackageReport, use: PackageUse): boolean {
  const [own] = ECOSYSTEMS.find(([, programs]) => programs.test(use.via ?? '')) ?? [];
  const isElsewhere = own && !own.test(ecosystem) && ECOSYSTEMS.some(([other]) => other.test(ecosystem));
  return !isElsewhere && (!version || !use.version || version === use.version);
}

const reportsOn = (use: PackageUse, reports: PackageReports): PackageReport[] =>
  (reports.get(packageKey(use.name)) ?? []).filter((report) => isAbout(report, use));

/** What a call installs, or a server's command could be starting. */
export function packagesOf({ body, facts: { effects = [] } }: Subject): PackageUse[] {
  if (body.kind === 'mcp_registration') {
    const words = body.launch?.command?.replaceAll("'", '').split(' ') ?? [];
    const via = words[0]?.split(/[\\/]/).at(-1);
    return words.filter((word) => !word.startsWith('-')).map((word) => packageUseOf(word, via));
  }
  return effects.flatMap(({ via, operands }) =>
    operands.filter(({ role }) => role === 'package').map(({ written }) => packageUseOf(written, via)),
  );
}

export function auditOf({ body }: Subject, uses: PackageUse[], reports: PackageReports): AuditFacts | undefined {
  const known = uses.flatMap((use) => reportsOn(use, reports));
  const flagged = known
    .filter(({ isFlagged }) => isFlagged)
    .slice(0, MAX_FLAGGED)
    .map(({ name, reason = 'no reason given' }) => ({ name, reason }));
  if (flagged.length > 0) return { flagged };
  const isUnseen = body.kind === 'mcp_registration' && known.length === 0 && !reports.has(packageKey(body.server));
  return isUnseen ? { unaudited: true } : undefined;
}
