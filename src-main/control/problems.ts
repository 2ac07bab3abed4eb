const SHOWN_FOR_MS = 60_000;
const MAX_SHOWN = 5;

/** What has gone wrong lately. A line that repeats is reported once, and is dropped a minute after it stops. */
export class Problems {
  readonly #expiries = new Map<string, NodeJS.Timeout>();
  readonly #onChange: (added?: string) => void;

  constructor(onChange: (added?: string) => void) {
    this.#onChange = onChange;
  }

  get lines(): string[] {
    return [...this.#expiries.keys()].slice(-MAX_SHOWN);
  }

  report(line: string): void {
    if (this.#expiries.get(line)?.refresh()) return;
    const expire = (): void => {
      this.#expiries.delete(line);
      this.#onChange();
    };
    this.#expiries.set(line, setTimeout(expire, SHOWN_FOR_MS).unref());
    this.#onChange(line);
  }
}
