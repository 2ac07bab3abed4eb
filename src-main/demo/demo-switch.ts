import { messageOf, UserError } from '../../src-shared/errors.ts';
import type { Change, Method, MonitorApi, Params, Results } from '../../src-shared/monitor-api.ts';
import { type Demo, openDemo, WATCHABLE_PACE_MS } from './demo.ts';

type Handlers = { [M in Method]?: (params: Params<M>) => Promise<Results[M]> };

/** The user's monitor, or the demo's between `startDemo` and `endDemo`. The user's keeps watching throughout. */
export class DemoSwitch implements MonitorApi {
  readonly #real: MonitorApi;
  readonly #listeners = new Set<(change: Change) => void>();
  readonly #unsubscribe: () => void;
  #demo: Demo | undefined;
  #demoProblems: string[] = [];
  #switching: Promise<unknown> = Promise.resolve();

  readonly #handlers: Handlers = {
    startDemo: () => this.#inTurn(() => this.#start()),
    endDemo: () => this.#inTurn(() => this.#end()),
    // The one call that passes the demo by. It stores nothing: a person who watches the demo can answer a real hold.
    attend: (params) => this.#real.call('attend', params),
    inDemo: async (params) => {
      if (!this.#demo) throw new UserError('The demo has ended, so that was not done.');
      return this.#demo.api.call('inDemo', params);
    },
    status: async () => {
      const demo = this.#demo;
      const status = await (demo?.api ?? this.#real).call('status', {});
      return demo ? { ...status, problems: [...status.problems, ...this.#demoProblems] } : status;
    },
  };

  constructor(real: MonitorApi) {
    this.#real = real;
    this.#unsubscribe = real.subscribe((change) => {
      // A real alert or held call must not hide behind the demo.
      if ((change.type === 'alert' || change.type === 'holds') && this.#demo) {
        const ending = this.#end().catch(() => {});
        void this.#inTurn(() => ending);
      }
      if (!this.#demo) this.#emit(change);
    });
  }

  call<M extends Method>(method: M, params: Params<M>): Promise<Results[M]> {
    const handler: Handlers[M] = this.#handlers[method];
    return handler ? handler(params) : (this.#demo?.api ?? this.#real).call(method, params);
  }

  subscribe(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.#unsubscribe();
    this.#listeners.clear();
    await this.#inTurn(() => this.#end());
  }

  #emit(change: Change): void {
    for (const listener of this.#listeners) listener(change);
  }

  /** One switch at a time, so that a double click leaves no second demo running. */
  #inTurn(step: () => Promise<void>): Promise<null> {
    const done = this.#switching.then(step).then(() => null);
    this.#switching = done.catch(() => {});
    return done;
  }

  async #start(): Promise<void> {
    if (this.#demo) return;
    const demo = await openDemo();
    this.#demo = demo;
    this.#demoProblems = [];
    demo.api.subscribe((change) => {
      if (this.#demo === demo) this.#emit(change);
    });
    this.#emit({ type: 'status' });
    demo.play(WATCHABLE_PACE_MS).catch((error: unknown) => {
      this.#demoProblems = [`The demo stopped early: ${messageOf(error)}`];
      this.#emit({ type: 'status' });
    });
  }

  async #end(): Promise<void> {
    const demo = this.#demo;
    if (!demo) return;
    this.#demo = undefined;
    this.#emit({ type: 'status' });
    await demo.close();
  }
}
