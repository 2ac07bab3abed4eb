import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, UserError } from '../../src-shared/errors.ts';
import { OWNER_ONLY_FILE } from '../settings/data-dir.ts';

/** Null if there is no such file. A byte-order mark is kept. */
export function readText(file: string): string | null {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw new UserError(`cannot read ${file}: ${messageOf(error)}`);
  }
  if (!isUtf8(bytes) || bytes.includes(0)) throw new UserError(`${file}: not UTF-8 text; save it as UTF-8`);
  return bytes.toString();
}

/** Where a link leads, even if nothing is there yet. */
function targetOf(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  const isLink = fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? path.resolve(fs.realpathSync(path.dirname(file)), fs.readlinkSync(file)) : file;
}

/** Replaces a file in one step, keeping its mode, its owner and the links to it. Null removes it. */
export function writeText(file: string, text: string | null): void {
  const target = targetOf(file);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    if (text === null) return fs.rmSync(target, { force: true });
    const old = fs.statSync(target, { throwIfNoEntry: false });
    if (old) fs.accessSync(target, fs.constants.W_OK);
    fs.mkdirSync(path.dirname(target), { recursive: true });
    fs.writeFileSync(draft, text, { mode: OWNER_ONLY_FILE, flush: true });
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, target);
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    throw new UserError(`cannot write ${file}: ${messageOf(error)}`);
  }
}

/** The folders that writing `file` would make, deepest first. */
export function missingFolders(file: string): string[] {
  const folder = path.dirname(file);
  return fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

export function removeIfEmpty(folder: string): void {
  if (fs.existsSync(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
}
