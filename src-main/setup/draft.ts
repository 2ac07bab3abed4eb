import { createPatch } from 'diff';
import type { Setting } from '../agents/wiring.ts';
import { missingFolders } from './files.ts';
import { editSettings, isSame, parseSettings } from './formats.ts';
import type { FileChange } from './ledger.ts';
import type { TextOf, Write } from './plan.ts';
import { valueAt } from './values.ts';

type Edited = Pick<FileChange, 'newContainers' | 'values'> & { before: string | null; after: string };

/** Gathers the edits for one agent, with what it takes to undo them. */
export class Draft {
  readonly #files = new Map<string, Edited>();
  readonly #savedText: TextOf;

  constructor(savedText: TextOf) {
    this.#savedText = savedText;
  }

  readonly textOf: TextOf = (file) => this.#files.get(file)?.after ?? this.#savedText(file);

  set(setting: Setting, provider?: string): void {
    const { file, keys, value } = setting;
    const previous = valueAt(parseSettings(file, this.textOf(file) ?? ''), keys);
    if (isSame(previous, value)) return;
    this.setHook(setting);
    this.#files.get(file)?.values.push({ keys, value, previous, provider });
  }

  /** A hook's place in its list can change, so it is not recorded by place. */
  setHook({ file, keys, value }: Setting): void {
    const before = this.textOf(file);
    const edited = this.#files.get(file) ?? { before, after: before ?? '', newContainers: [], values: [] };
    const settings = parseSettings(file, edited.after);
    const parents = keys.slice(1).map((_, index) => keys.slice(0, index + 1));
    edited.newContainers.push(...parents.filter((parent) => valueAt(settings, parent) === undefined));
    edited.after = editSettings(file, edited.after, keys, value);
    this.#files.set(file, edited);
  }

  writes(): Write[] {
    return [...this.#files].map(([file, { before, after }]) => ({ file, before, after }));
  }

  steps(agent: string): FileChange[] {
    return [...this.#files].map(([file, { before, after, ...made }]) => ({
      agent,
      file,
      isNewFile: before === null,
      newFolders: missingFolders(file),
      ...made,
      undo: createPatch('settings', after, before ?? '', undefined, undefined, { context: 0 }),
    }));
  }
}
