import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { OWNER_ONLY_FILE } from './data-dir.ts';

const FILES = [
  'config.yaml',
  'fingerprint.key',
  'hook.token',
  'setup.json',
  'keep-started.json',
  'bin/ember-agent',
  'bin/launcher.json',
];
const RULES = 'rules';
/** Deleting a large folder takes a while, and these files may go before the log does. */
const REMEMBERED_MS = 15_000;

/** The small files of the data folder, in memory. Losing them would put the monitor back in observe mode. */
export class SpareCopies {
  readonly #dataDir: string;
  readonly #copies = new Map<string, { bytes: Buffer; seenAt: number }>();

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
    this.refresh();
  }

  refresh(): void {
    const now = performance.now();
    for (const name of [...FILES, ...this.#ruleFiles()]) {
      const file = path.join(this.#dataDir, name);
      try {
        this.#copies.set(file, { bytes: readFileSync(file), seenAt: now });
      } catch {
        // Most of them are optional, and whoever needs one reports why it cannot be read.
      }
    }
    for (const [file, { seenAt }] of this.#copies) if (now - seenAt > REMEMBERED_MS) this.#copies.delete(file);
  }

  putBackMissing(): void {
    for (const [file, { bytes }] of this.#copies) {
      if (existsSync(file)) continue;
      mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, bytes, { mode: OWNER_ONLY_FILE });
    }
  }

  #ruleFiles(): string[] {
    try {
      return readdirSync(path.join(this.#dataDir, RULES)).map((name) => path.join(RULES, name));
    } catch {
      return [];
    }
  }
}
