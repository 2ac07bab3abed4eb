import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../src-shared/errors.ts';
import { objectOf, parseJson, stringOf } from '../agents/json.ts';
import {
  type AuditFacts,
  auditOf,
  type PackageReports,
  packagesOf,
  type PackageUse,
  type Subject,
} from '../engine/index.ts';
import { parseFindings } from './vetpkg-format.ts';

const MAX_BYTES = 32 * 2 ** 20;
const MAX_LOOKED_FOR = 1000;

function readSmallFile(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > MAX_BYTES) throw new Error(`it is over the limit of ${MAX_BYTES / 2 ** 20} MiB`);
  return new TextDecoder().decode(readFileSync(file));
}

/** The flagged packages that are in the project's `node_modules`. */
function installedIn(workspace: string, reports: PackageReports): PackageUse[] {
  const flagged = reports.values().flatMap((each) => each.filter(({ isFlagged }) => isFlagged).slice(0, 1));
  return [...flagged.take(MAX_LOOKED_FOR)].flatMap(({ name }) => {
    try {
      const manifest = parseJson(readSmallFile(path.join(workspace, 'node_modules', name, 'package.json')));
      return [{ name, version: stringOf(objectOf(manifest).version), via: 'npm' }];
    } catch {
      return [];
    }
  });
}

/** Looks packages up in vetpkg's findings. The file is only read, and only for an event that can involve a package. */
export function vetpkgAuditor(
  dataDir: string,
  onProblem: (line: string) => void,
): (subject: Subject) => AuditFacts | undefined {
  const file = path.join(path.dirname(dataDir), 'vetpkg', 'findings.jsonl');
  let read: { stamp: string; reports?: PackageReports } | undefined;

  function currentReports(): PackageReports | undefined {
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) return undefined;
      const stamp = `${stats.mtimeMs} ${stats.size}`;
      if (read?.stamp === stamp) return read.reports;
      read = { stamp };
      const text = readSmallFile(file);
      const reports = parseFindings(text);
      if (reports.size === 0 && text.trim() !== '')
        throw new Error('no line of it is JSON in UTF-8 that names a package');
      read.reports = reports;
      return reports;
    } catch (error) {
      onProblem(`${file} is ignored: ${messageOf(error)}`);
      return undefined;
    }
  }

  return (subject) => {
    const workspace = subject.body.kind === 'session_start' ? subject.body.cwd : null;
    const named = packagesOf(subject);
    const reports = workspace || named.length > 0 ? currentReports() : undefined;
    return reports && auditOf(subject, workspace ? installedIn(workspace, reports) : named, reports);
  };
}
