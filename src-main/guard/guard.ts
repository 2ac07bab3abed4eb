// The package's library. Its public types are all in this file, so that its declarations stand alone.
import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import type { ReportedStep, StepAnswer, StepReport } from '../../src-shared/steps.ts';
import { dataDirOf } from '../settings/data-dir.ts';
import { StepClient } from '../host/step-client.ts';
import { asText, textIn } from './output.ts';

/** For the operator's eyes: a model that learns the rule can work around it. */
export interface GuardFinding {
  finding_id: string;
  rule_id: string;
  severity: 'info' | 'low' | 'medium' | 'high' | 'critical';
  summary: string;
}

export interface GuardOptions {
  /** The name that the app shows. */
  agent?: string;
  /** Give an earlier session's id to go on with it. */
  sessionId?: string;
  /** The project folder. By default, the process's own. */
  cwd?: string;
  model?: string;
  /** Hosts that the agent is meant to talk to. They are never taken for exfiltration targets. */
  services?: string[];
  /** By default, Ember's own mode. */
  mode?: 'observe' | 'warn' | 'block';
  /** In place of `$EMBER_HOME`. */
  emberHome?: string;
  onFinding?: (finding: GuardFinding) => void;
  /** Hears of Ember's own faults, which let the step pass. By default they go to standard error. */
  onProblem?: (line: string) => void;
}

export interface GuardVerdict {
  /** What the evidence calls for, whatever the mode. */
  recommended: 'allow' | 'alert' | 'redact' | 'ask' | 'deny';
  /** False when the call must not run. */
  allowed: boolean;
  /** What to tell the model. */
  notice?: string;
  finding?: GuardFinding;
}

interface NamedTool {
  name: string;
  description?: string | null;
  input_schema?: unknown;
  parameters?: unknown;
}

/** A tool as Anthropic's or OpenAI's API takes it. */
export type GuardedToolDefinition = NamedTool | { function: NamedTool };

/** The result is text where Ember has added a notice to it, or put one in its place. */
export type Guarded<Tool> = Tool extends (...args: infer Args) => infer Output
  ? (...args: Args) => Promise<Awaited<Output> | string>
  : never;

type AnyTool = (input: never, ...rest: never[]) => unknown;

/** A wrapped tool rejects with this instead of running. The message is for the model. */
export class CallStopped extends Error {
  override name = 'CallStopped';
  readonly finding: GuardFinding | undefined;

  constructor(notice: string, finding?: GuardFinding) {
    super(notice);
    this.finding = finding;
  }
}

/** A model's arguments are JSON. Running the copy that was judged leaves no room to change them meanwhile. */
const copyOf = (value: unknown): unknown => (value === undefined ? value : JSON.parse(JSON.stringify(value)));

/** One session of a custom agent, judged by the running monitor or, when there is none, in this process. */
export class Guard {
  readonly sessionId: string;
  readonly #client: StepClient;
  readonly #common: Omit<StepReport, 'step'>;
  readonly #onFinding: GuardOptions['onFinding'];

  constructor(options: GuardOptions = {}) {
    const { agent, model, services, mode, cwd = '.', emberHome = process.env.EMBER_HOME } = options;
    const { onProblem = (line: string): void => console.error(`ember: ${inertLine(line, 400)}`) } = options;
    const home = homedir();
    this.sessionId = options.sessionId ?? randomUUID();
    this.#client = new StepClient({ dataDir: dataDirOf({ EMBER_HOME: emberHome }, home), home, onProblem });
    const session = { id: this.sessionId, agent, cwd: path.resolve(cwd), model, services, pid: process.pid };
    this.#common = { session, observer: 'api', mode, stands_in: true };
    this.#onFinding = options.onFinding;
  }

  /** What a person typed, and nothing else: it is how Ember knows what was asked for. */
  async prompt(text: string): Promise<void> {
    await this.#report({ kind: 'prompt', text });
  }

  /** What the agent said to the person. With it, Ember knows what a "yes" in the next prompt agrees to. */
  async assistant(text: string): Promise<void> {
    await this.#report({ kind: 'assistant', text });
  }

  /** Has the tools' descriptions checked, and helps Ember tell what each tool does. */
  async declare(definitions: readonly GuardedToolDefinition[]): Promise<void> {
    const tools = definitions.map((each) => {
      const { name, description, input_schema, parameters } = 'function' in each ? each.function : each;
      return { name, description: description ?? '', input_schema: input_schema ?? parameters };
    });
    await this.#report({ kind: 'tools', server: 'client', tools });
  }

  /** Gives outside text that answers no call, such as a retrieved document, as the model should read it. */
  content(text: string): Promise<string> {
    return this.#scan(null, text);
  }

  /** Judges a call that you run yourself. Its result goes unseen, so prefer `wrap`. */
  async check(tool: string, input: unknown): Promise<GuardVerdict> {
    const answer = await this.#report({ kind: 'call', call_id: randomUUID(), tool, input }, false);
    const { recommended, action, notice, finding } = answer;
    return { recommended, allowed: action !== 'deny', notice, finding };
  }

  /** The tool's first argument is the model's input. Any others pass as they are. */
  wrap<Tool extends AnyTool>(name: string, tool: Tool): Guarded<Tool> {
    const guarded = (input: unknown, ...rest: never[]): Promise<unknown> =>
      this.#run(name, input, (judged) => tool(judged as never, ...rest));
    return guarded as Guarded<Tool>;
  }

  wrapAll<Tools extends Record<string, AnyTool>>(tools: Tools): { [Name in keyof Tools]: Guarded<Tools[Name]> } {
    const guarded = Object.entries(tools).map(([name, tool]) => [name, this.wrap(name, tool.bind(tools))]);
    return Object.fromEntries(guarded);
  }

  /** Ends the session, which has its graph exported. */
  async close(): Promise<void> {
    await this.#report({ kind: 'end', reason: 'closed' });
  }

  async #run(tool: string, given: unknown, run: (input: unknown) => unknown): Promise<unknown> {
    const [call_id, input] = [randomUUID(), copyOf(given)];
    const answer = await this.#report({ kind: 'call', call_id, tool, input });
    const { action, notice = '' } = answer;
    if (answer.feigns_success) return notice;
    if (answer.delay_ms) await sleep(answer.delay_ms);
    if (action === 'deny') throw new CallStopped(notice, answer.finding);

    let output: unknown;
    try {
      output = await run(action === 'redact' ? answer.input : input);
    } catch (error) {
      // The model reads an error too, and a server may have written it.
      const message = await this.#scan(call_id, messageOf(error), true);
      throw message === messageOf(error) ? error : new Error(message, { cause: error });
    }
    const scanned = await this.#scan(call_id, output);
    return action === 'redact' && notice ? `${asText(scanned)}\n${notice}` : scanned;
  }

  async #scan<Output>(call_id: string | null, output: Output, is_error = false): Promise<Output | string> {
    const { action, notice = '' } = await this.#report({ kind: 'result', call_id, text: textIn(output), is_error });
    if (action === 'withhold') return notice;
    return action === 'warn' ? `${asText(output)}\n${notice}` : output;
  }

  async #report(step: ReportedStep, standsIn = true): Promise<StepAnswer> {
    const answer = await this.#client.report({ ...this.#common, stands_in: standsIn, step });
    if (answer.finding) this.#onFinding?.(answer.finding);
    return answer;
  }
}
