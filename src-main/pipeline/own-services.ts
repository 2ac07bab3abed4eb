import { type Upstreams, upstreamsSchema } from '../../src-shared/config.ts';
import { isConfigured, type ObservedBody } from '../../src-shared/events.ts';
import { agentWithId } from '../agents/registry.ts';

const DEFAULT_UPSTREAMS = upstreamsSchema.parse({});

/** By the name of the model, or of a program that calls itself after one. */
const PROVIDERS: [RegExp, (keyof Upstreams)[]][] = [
  [/^claude/i, ['anthropic']],
  [/^(?:gpt|o\d)/i, ['openai']],
  [/^gemini/i, ['gemini', 'code_assist']],
];

const hostOf = (address: string): string[] => {
  const host = URL.parse(address.includes('://') ? address : `https://${address}`)?.hostname;
  return host ? [host] : [];
};

/** The hosts that an event shows the agent is meant to talk to. A project's settings do not count: anyone may write them. */
export function servicesOf(body: ObservedBody, upstreams = DEFAULT_UPSTREAMS): string[] {
  if (body.kind === 'mcp_registration') {
    return isConfigured(body) && body.config.scope === 'user' && body.launch?.url ? hostOf(body.launch.url) : [];
  }
  if (body.kind !== 'session_start') return [];
  const { agent, model = '', services = [] } = body;
  const providers = [
    ...(agentWithId(agent)?.providers ?? []),
    ...PROVIDERS.flatMap(([names, own]) => (names.test(agent) || names.test(model) ? own : [])),
  ];
  return [
    ...new Set(
      [...services, ...providers.flatMap((name) => [upstreams[name], DEFAULT_UPSTREAMS[name]])].flatMap(hostOf),
    ),
  ];
}
