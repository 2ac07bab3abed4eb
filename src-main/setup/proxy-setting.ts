import { bareUpstream, httpUrl, upstreamsSchema } from '../../src-shared/config.ts';
import { UserError } from '../../src-shared/errors.ts';
import { stringOf } from '../agents/json.ts';
import type { Route, Surroundings, NamedWiring } from '../agents/wiring.ts';
import { configFileOf, loadConfig } from '../settings/config-file.ts';
import type { Draft } from './draft.ts';
import type { SetupHost } from './host.ts';
import type { FileChange } from './ledger.ts';

const LOOPBACK = new Set(['127.0.0.1', 'localhost', '[::1]']);
const VENDORS = upstreamsSchema.parse({});

export const proxyUrlOf = (port: number): string => `http://127.0.0.1:${port}`;

const isSameUpstream = (one: string, other: string): boolean =>
  bareUpstream(one).replace(/\/v1$/, '') === bareUpstream(other).replace(/\/v1$/, '');

/** The base URL that the user chose, or the vendor's. Undefined if the route leads to the proxy already. */
function destinationOf(route: Route, at: Surroundings, port: number, own: FileChange[]): string | undefined {
  const saved = stringOf(at.read(route.file, ...route.keys));
  const url = saved ?? stringOf(route.variable && at.env[route.variable]);
  if (url === undefined) return VENDORS[route.provider];
  if (own.some(({ values }) => values.some(({ provider, value }) => provider && value === url))) return undefined;
  if (!httpUrl.safeParse(url).success) {
    const setIn = saved ? `${route.keys.join('.')} in ${route.file}` : route.variable;
    throw new UserError(`${setIn} is not an http or https URL`);
  }
  const parsed = new URL(url);
  return LOOPBACK.has(parsed.hostname) && Number(parsed.port) === port ? undefined : url;
}

/** Points the agent at the proxy, and the proxy at the agent's gateway. Returns what the user should know. */
export function addProxy(
  host: SetupHost,
  wiring: NamedWiring,
  at: Surroundings,
  draft: Draft,
  ledger: FileChange[],
): string[] {
  const routes = wiring.proxy?.routes(at) ?? [];
  if (!wiring.proxy || routes.length === 0) return [`${wiring.name} has no base URL that could lead to the proxy.`];
  const configFile = configFileOf(host.dataDir);
  const { port } = loadConfig(host.dataDir);
  if (port === 0) throw new UserError(`a lasting proxy setting needs a fixed port: set one in ${configFile}`);
  const notes = [
    `${wiring.name} cannot work while the monitor is not running, so have Ember start when you log in.`,
    ...wiring.proxy.costs,
  ];
  const own = ledger.filter(({ agent }) => agent === wiring.id);
  for (const route of routes) {
    const { file, keys, provider, subscription, suffix } = route;
    const wanted = destinationOf(route, at, port, own);
    const configured = stringOf(at.read(configFile, 'upstreams', provider)) ?? VENDORS[provider];
    if (wanted && !isSameUpstream(wanted, configured)) {
      // A provider has one upstream, and no agent's key may go where its user did not send it.
      const sharer = ledger.find((step) => !own.includes(step) && step.values.some((set) => set.provider === provider));
      const isGateway = !isSameUpstream(wanted, VENDORS[provider]);
      if (sharer || (isGateway && !isSameUpstream(configured, VENDORS[provider]))) {
        throw new UserError(
          `${wiring.name} uses ${bareUpstream(wanted)}, but the proxy sends ${provider} requests to ` +
            `${bareUpstream(configured)}${sharer ? ` for ${sharer.agent}` : ''}: make them agree, or leave out --proxy`,
        );
      }
      if (isGateway) draft.set({ file: configFile, keys: ['upstreams', provider], value: wanted });
      notes.push(
        isGateway
          ? `Your gateway ${bareUpstream(wanted)} becomes the proxy's upstream, and uninstall restores it.`
          : `Requests will go to ${bareUpstream(configured)}, as ${configFile} says.`,
      );
    }
    if (wanted && subscription && !isSameUpstream(wanted, VENDORS[provider])) {
      const upstream = ['upstreams', subscription];
      if (at.read(configFile, ...upstream) === undefined)
        draft.set({ file: configFile, keys: upstream, value: wanted });
    }
    draft.set({ file, keys, value: proxyUrlOf(port) + suffix }, provider);
  }
  for (const setting of wiring.proxy.amends?.(at) ?? []) draft.set(setting);
  return notes;
}
