type Source = 'write' | 'folder';

/** Why nothing is being logged. Unlike other problems it does not expire: it stands until its cause is gone. */
export class LogFault {
  readonly #causes = new Map<Source, string>();
  readonly #onChange: (line: string | undefined) => void;

  constructor(onChange: (line: string | undefined) => void) {
    this.#onChange = onChange;
  }

  get line(): string | undefined {
    const [cause] = this.#causes.values();
    return (
      cause && `Ember cannot keep its log (${cause}). Calls are still judged, but findings and alerts are being lost.`
    );
  }

  set(source: Source, cause: string | undefined): void {
    const before = this.line;
    if (cause === undefined) this.#causes.delete(source);
    else this.#causes.set(source, cause);
    if (this.line !== before) this.#onChange(this.line);
  }
}
