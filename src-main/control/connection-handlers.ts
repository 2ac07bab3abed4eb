import { randomUUID } from 'node:crypto';
import { UserError } from '../../src-shared/errors.ts';
import type { Change } from '../../src-shared/monitor-api.ts';
import type { CarriedCli } from '../setup/carried-cli.ts';
import { findNode } from '../setup/find-node.ts';
import type { SetupHost } from '../setup/host.ts';
import { planInit } from '../setup/init.ts';
import { applyPlan, type Plan } from '../setup/plan.ts';
import { planUninstall } from '../setup/uninstall.ts';
import type { Handlers } from './handlers.ts';

export function connectionHandlers(
  host: SetupHost,
  onChange: (change: Change) => void,
  carried?: () => Promise<CarriedCli>,
): Partial<Handlers> {
  // Each agent's latest plan. It stays here, because its writes hold the user's secrets.
  const shown = new Map<string, Plan & { id: string }>();
  return {
    async planConnection({ agent, connect }) {
      const launcher =
        connect && process.versions.electron ? ((await carried?.()) ?? { node: await findNode(host.env) }) : {};
      const [plan] = connect ? planInit({ ...host, ...launcher }, { agents: [agent] }) : planUninstall(host, [agent]);
      if (!plan) throw new UserError(`${agent} is not connected`);
      const { error, changes, notes } = plan.view;
      if (error) throw new UserError(error);
      const id = randomUUID();
      shown.set(plan.view.agent, { ...plan, id });
      return { plan_id: id, changes, notes };
    },
    applyConnection({ plan_id }) {
      const plan = shown.values().find(({ id }) => id === plan_id);
      if (!plan) throw new UserError('That change is no longer on offer: try again');
      shown.delete(plan.view.agent);
      applyPlan(host, plan);
      onChange({ type: 'status' });
      return null;
    },
  };
}
