import { repeatDiscount } from '../../inventory/configuration/config-facts.ts';
import type { SessionState } from '../../session/session-state.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'flagged_package' | 'unaudited_mcp_registration'>;

const RULE = 'flagged_package';

/** Reports what vetpkg has said of the packages in an event. */
export const flaggedPackages: Detector<Raised> = ({ id, body, facts }): Raised[] => {
  if (!facts.audit) return [];
  const { flagged = [], unaudited } = facts.audit;
  const server = body.kind === 'mcp_registration' ? body : undefined;
  const common = {
    distrust: repeatDiscount(facts),
    span: server && { event_id: id, text: server.launch?.command ?? '' },
  };
  const fill = { server: server?.server ?? '' };
  if (unaudited) return [{ rule: 'unaudited_mcp_registration', signal: 'unaudited', fill, ...common }];
  const signal = server ? 'server' : body.kind === 'tool_call' ? 'installed' : 'in_project';
  return flagged.map(({ name, reason }) => ({
    rule: RULE,
    signal,
    fill: { ...fill, operand: name, reason },
    ...common,
  }));
};

/** Weight that a doubtful call gains once a flagged package is part of the session. */
export function heightening({ flaggedPackage }: SessionState): Raised | undefined {
  if (!flaggedPackage) return undefined;
  return { rule: RULE, signal: 'heightened', fill: { name: flaggedPackage.name }, chain: [flaggedPackage.eventId] };
}
