import { messageOf } from '../../src-shared/errors.ts';
import type { AgentConnection } from '../../src-shared/overview.ts';
import { findOurHooks } from '../agents/wiring.ts';
import { WIRINGS } from '../agents/registry.ts';
import { isInstalled, type SetupHost, surroundingsOf } from './host.ts';
import { proxyDependents } from './proxy-dependents.ts';

/** How each installed agent is connected, going by its settings. Nothing is run. */
export function connectionsOf(host: SetupHost): AgentConnection[] {
  const at = surroundingsOf(host);
  return WIRINGS.filter((wiring) => isInstalled(wiring, host)).map(({ id, name, hooks }) => {
    const connection: AgentConnection = { agent: id, name, routes: [], has_hooks: hooks !== undefined };
    try {
      if (hooks && findOurHooks(at.read(hooks.file(at)), id).length > 0) connection.routes.push('hooks');
      if (proxyDependents(host).some(({ agent }) => agent === id)) connection.routes.push('proxy');
    } catch (error) {
      connection.error = messageOf(error);
    }
    return connection;
  });
}
