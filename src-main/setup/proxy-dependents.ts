import { UserError } from '../../src-shared/errors.ts';
import type { NamedWiring } from '../agents/wiring.ts';
import { WIRINGS } from '../agents/registry.ts';
import { type SetupHost, surroundingsOf } from './host.ts';
import { readLedger } from './ledger.ts';

export interface ProxyDependent {
  agent: string;
  name: string;
  /** The file that holds the setting. */
  file: string;
  port: number;
}

/** A file that cannot be read is for `doctor` to report, and must not get in the way of a hook or of quitting. */
export function unlessBroken<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}

function dependence(host: SetupHost, { id, name }: NamedWiring): ProxyDependent[] {
  const at = surroundingsOf(host);
  return readLedger(host.dataDir)
    .filter(({ agent }) => agent === id)
    .flatMap(({ file, values }) =>
      values
        .filter(({ keys, value, provider }) => provider && at.read(file, ...keys) === value)
        .map(({ value }) => ({ agent: id, name, file, port: Number(new URL(String(value)).port) })),
    )
    .slice(-1);
}

/** The agents whose settings still hold the base URL that `init` gave them. */
export const proxyDependents = (host: SetupHost): ProxyDependent[] =>
  WIRINGS.flatMap((wiring) => unlessBroken(() => dependence(host, wiring)));

/** What to say while the monitor is down, or about to be. Undefined if no agent, or not this one, depends on it. */
export function strandedWarning(host: SetupHost, agentId?: string): string | undefined {
  const stranded = proxyDependents(host).filter(({ agent }) => agentId === undefined || agent === agentId);
  if (stranded.length === 0) return undefined;
  const names = new Intl.ListFormat('en').format(stranded.map(({ name }) => name));
  return (
    `${names} cannot reach a model while Ember is not running, because requests go through its proxy. ` +
    `Start the app or "ember-agent daemon", or run "ember-agent uninstall ${stranded.map(({ agent }) => agent).join(' ')}".`
  );
}
