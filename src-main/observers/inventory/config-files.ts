import { constants } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml, TomlError } from 'smol-toml';
import { codeOf, messageOf } from '../../../src-shared/errors.ts';
import type { ConfigFiles } from '../../agents/inventory.ts';
import { type JsonObject, objectOf } from '../../agents/json.ts';

/** The limit is high because Claude Code keeps its history in the same file that lists its servers. */
const MAX_SETTINGS_KIB = 8192;
const MAX_TEXT_KIB = 256;
const MAX_NAMES = 200;
const MAX_FILES = 1000;
const ABSENT = 'absent';

interface Loaded {
  stamp: string;
  value: unknown;
}

const stampOf = (file: string): Promise<string> =>
  stat(file).then(
    ({ ino, size, ctimeMs }) => `${ino}:${size}:${ctimeMs}`,
    (error: unknown) => (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR' ? ABSENT : 'unreadable'),
  );

async function readText(file: string, maxKib: number): Promise<string> {
  // Opening a named pipe would otherwise wait for a writer.
  await using handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  const stats = await handle.stat();
  // A Python environment is often a folder named `.env`.
  if (stats.isDirectory()) return '';
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > maxKib * 1024) throw new Error(`it is over ${maxKib} KiB`);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(stats.size), 0, stats.size, 0);
  return new TextDecoder().decode(buffer.subarray(0, bytesRead)).replaceAll('\r\n', '\n');
}

function parseSettings(file: string, text: string): unknown {
  if (file.endsWith('.toml')) return parseToml(text);
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new Error(`line ${text.slice(0, errors[0].offset).split('\n').length} is not valid JSON`);
  return value;
}

/** The files that one inventory consulted. Each is read again only when it has changed. */
export class ConfigFileCache implements ConfigFiles {
  readonly #onProblem: (line: string) => void;
  #earlier = new Map<string, Loaded>();
  #consulted = new Map<string, Loaded>();

  constructor(onProblem: (line: string) => void) {
    this.#onProblem = onProblem;
  }

  async hasChanged(): Promise<boolean> {
    for (const [file, { stamp }] of this.#consulted) if (stamp !== (await stampOf(file))) return true;
    return false;
  }

  /** Starts another pass over the settings. Files that the pass does not consult are forgotten after it. */
  begin(): void {
    this.#earlier = this.#consulted;
    this.#consulted = new Map();
  }

  async settings(file: string): Promise<JsonObject> {
    return objectOf(await this.#load(file, async () => parseSettings(file, await readText(file, MAX_SETTINGS_KIB))));
  }

  text(file: string): Promise<string | undefined> {
    return this.#load(file, () => readText(file, MAX_TEXT_KIB));
  }

  async names(folder: string): Promise<string[]> {
    const names = await this.#load(folder, async () => {
      const all = (await readdir(folder)).sort();
      if (all.length > MAX_NAMES) this.#onProblem(`only the first ${MAX_NAMES} entries of ${folder} were read`);
      return all.slice(0, MAX_NAMES);
    });
    return names ?? [];
  }

  async #load<Value>(file: string, read: () => Promise<Value>): Promise<Value | undefined> {
    // One pass must see one version of a file. If it changed midway, recording the newer stamp would hide the change
    // from whatever had already read the older version.
    const consulted = this.#consulted.get(file);
    if (consulted) return consulted.value as Value | undefined;
    if (this.#consulted.size >= MAX_FILES) {
      this.#onProblem(`only the first ${MAX_FILES} files of an agent's settings were read`);
      return undefined;
    }
    const stamp = await stampOf(file);
    const known = this.#earlier.get(file);
    const loaded: Loaded = known?.stamp === stamp ? known : { stamp, value: undefined };
    this.#consulted.set(file, loaded);
    try {
      if (loaded !== known && stamp !== ABSENT) loaded.value = await read();
    } catch (error) {
      // The parser's own message quotes the text, which can hold a key.
      const reason = error instanceof TomlError ? `line ${error.line} is not valid TOML` : messageOf(error);
      this.#onProblem(`cannot read ${file}: ${reason}`);
    }
    return loaded.value as Value | undefined;
  }
}
