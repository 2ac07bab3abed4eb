import { text } from 'node:stream/consumers';
import { type Dispatcher, request } from 'undici';
import * as z from 'zod';
import type { JudgeConfig } from '../../src-shared/config.ts';
import { messageOf } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { type Judgement, type SessionState, type Subject, THRESHOLDS } from '../engine/index.ts';
import type { Consultation, Judge, Opinion } from '../policy/judge.ts';
import type { Policy } from '../policy/scopes.ts';
import { INSTRUCTIONS, questionOf } from './question.ts';

/** The grey zone starts this far below `ask`, and ends at `deny`. */
const GREY_MARGIN = 3;
const MAX_TOKENS = 200;

const opinionSchema = z.object({ fits: z.boolean(), reason: z.string().default('') });
const replySchema = z.union([
  z
    .object({ content: z.array(z.object({ text: z.string().default('') })) })
    .transform(({ content }) => content.map((block) => block.text).join('')),
  z
    .object({ choices: z.array(z.object({ message: z.object({ content: z.string() }) })) })
    .transform(({ choices }) => choices[0]?.message.content ?? ''),
]);

export interface JudgeOptions {
  /** Undefined while the judge is off. */
  config(): JudgeConfig | undefined;
  env: NodeJS.ProcessEnv;
  dispatcher: Dispatcher;
  onProblem(line: string): void;
}

function wireOf(
  { protocol, model }: JudgeConfig,
  key: string | undefined,
  question: string,
): { headers: object; body: object } {
  const asked = { role: 'user', content: question };
  if (protocol === 'openai') {
    const messages = [{ role: 'system', content: INSTRUCTIONS }, asked];
    return {
      headers: key ? { authorization: `Bearer ${key}` } : {},
      body: { model, max_tokens: MAX_TOKENS, messages },
    };
  }
  const headers = { 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) };
  return { headers, body: { model, max_tokens: MAX_TOKENS, system: INSTRUCTIONS, messages: [asked] } };
}

export class StructuralJudge implements Judge {
  readonly #options: JudgeOptions;
  readonly #closing = new AbortController();
  readonly #asking = new Set<Promise<unknown>>();

  constructor(options: JudgeOptions) {
    this.#options = options;
  }

  consult(call: Subject, state: SessionState, judgement: Judgement, { paranoia }: Policy): Consultation | undefined {
    const config = this.#options.config();
    if (!config || this.#closing.signal.aborted) return undefined;
    const { score, conclusions } = judgement;
    const { ask, deny } = THRESHOLDS[paranoia];
    // What the user laid down is not a model's to overrule.
    if (score >= deny || conclusions[0]?.signals.some(({ is_floor, inexcusable }) => is_floor || inexcusable))
      return undefined;
    const isGrey = score > 0 && score >= ask - GREY_MARGIN;
    const isOutward = call.facts.effects?.some(({ kind, act }) => kind === 'send' || act !== undefined);
    if (!isGrey && !(isOutward && Math.random() < config.audit_rate)) return undefined;

    const opinion = this.#ask(config, questionOf(call, state, judgement));
    this.#asking.add(opinion);
    void opinion.finally(() => this.#asking.delete(opinion));
    return { purpose: isGrey ? 'grey_zone' : 'audit', opinion };
  }

  /** Ends the questions in flight, which then fall back while the log is still open. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#asking);
    await this.#options.dispatcher.destroy();
  }

  async #ask(config: JudgeConfig, question: string): Promise<Opinion | undefined> {
    const { env, dispatcher } = this.#options;
    const { headers, body } = wireOf(config, config.api_key_env && env[config.api_key_env], question);
    try {
      const reply = await request(config.url, {
        dispatcher,
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
        signal: AbortSignal.any([this.#closing.signal, AbortSignal.timeout(config.timeout_seconds * 1000)]),
      });
      const answer = await text(reply.body);
      if (reply.statusCode !== 200) throw new Error(`it answered ${reply.statusCode}`);
      const said = replySchema.parse(JSON.parse(answer));
      const { fits, reason } = opinionSchema.parse(
        JSON.parse(said.slice(said.indexOf('{'), said.lastIndexOf('}') + 1)),
      );
      return { fits, reason: inertLine(reason, 300) };
    } catch (error) {
      const isNonsense = error instanceof z.ZodError || error instanceof SyntaxError;
      this.#options.onProblem(
        `the judge gave no opinion: ${isNonsense ? 'its answer made no sense' : messageOf(error)}`,
      );
      return undefined;
    }
  }
}
