// vetpkg publishes no format, so each field has several spellings and a line that fits none is skipped.
import { inertLine } from '../../src-shared/inert-text.ts';
import { type JsonObject, objectOf, parseJson, stringOf } from '../agents/json.ts';
import { packageKey, type PackageReport, type PackageReports, packageUseOf } from '../engine/index.ts';

const FLAGGED = /^(?:block(?:ed)?|den(?:y|ied)|fail(?:ed)?|flag(?:ged)?|malicious|suspicious|high|critical)$/i;
const CLEARED = /^(?:allow(?:ed)?|pass(?:ed)?|clean|safe|ok)$/i;
const FLAGGED_FROM = 0.7;

/** A score is out of 1, 10 or 100, whichever is the first that it fits. */
const shareOf = (score: number): number => score / ([1, 10].find((scale) => score <= scale) ?? 100);

function isFlagged(line: JsonObject): boolean {
  if (typeof line.flagged === 'boolean') return line.flagged;
  const words = [line.verdict, line.decision, line.severity, line.risk].flatMap((w) => stringOf(w) ?? []);
  // A status may speak only of the scan itself.
  const word = [...words, stringOf(line.status) ?? ''].find((each) => FLAGGED.test(each) || CLEARED.test(each));
  if (word) return FLAGGED.test(word);
  return words.length === 0 && shareOf(Number(line.risk_score ?? line.score ?? line.risk)) >= FLAGGED_FROM;
}

function reportOf(text: string): PackageReport[] {
  const line = objectOf(parseJson(text));
  const about = { ...line, ...objectOf(line.package) };
  const named = stringOf(line.package) ?? stringOf(about.name ?? about.package_name);
  if (!named) return [];
  const { name, version = stringOf(about.version) } = packageUseOf(named);
  const reason = stringOf(line.reason ?? line.summary ?? line.message);
  const ecosystem = stringOf(about.ecosystem)?.toLowerCase();
  return [{ name, version, ecosystem, isFlagged: isFlagged(line), reason: reason && inertLine(reason, 120) }];
}

/** A later line on the same version replaces an earlier one. */
export function parseFindings(text: string): PackageReports {
  const reports = text.split('\n').flatMap(reportOf);
  const latest = new Map(reports.map((each) => [`${each.ecosystem} ${packageKey(each.name)} ${each.version}`, each]));
  return Map.groupBy(latest.values(), ({ name }) => packageKey(name));
}
