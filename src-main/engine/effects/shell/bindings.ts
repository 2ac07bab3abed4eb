/**
 * What names stand for in a shell. The walk cannot know which branch of a command will run, so after a branch a name
 * may stand for any of several things, and `undefined` among them means that it may not be set at all.
 */
export class Bindings<Value> {
  readonly #choices: Map<string, readonly (Value | undefined)[]>;

  constructor(choices: Iterable<readonly [string, readonly (Value | undefined)[]]> = []) {
    this.#choices = new Map(choices);
  }

  /** The value that the latest branch left. */
  get(name: string): Value | undefined {
    return this.#choices.get(name)?.[0];
  }

  set(name: string, value: Value | undefined): void {
    this.#choices.set(name, [value]);
  }

  choicesOf(name: string): readonly (Value | undefined)[] {
    return this.#choices.get(name) ?? [undefined];
  }

  setChoices(name: string, choices: readonly (Value | undefined)[]): void {
    this.#choices.set(name, choices);
  }

  names(): string[] {
    return [...this.#choices.keys()];
  }

  copy(): Bindings<Value> {
    return new Bindings(this.#choices);
  }

  /** Everything that each name stands for in any of the branches. `distinct` drops the repeats. */
  static join<Value>(
    branches: readonly Bindings<Value>[],
    distinct: (choices: (Value | undefined)[]) => (Value | undefined)[],
  ): Bindings<Value> {
    const joined = new Bindings<Value>();
    for (const name of new Set(branches.flatMap((branch) => branch.names()))) {
      const lists = [...new Set(branches.map((branch) => branch.choicesOf(name)))];
      joined.setChoices(name, lists.length === 1 && lists[0] ? lists[0] : distinct(lists.reverse().flat()));
    }
    return joined;
  }
}
