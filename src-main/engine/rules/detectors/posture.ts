import type { Posture } from '../../facts.ts';
import { TRIFECTA } from '../../inventory/tools/postures.ts';
import type { Detector, EvidenceOf } from './detector.ts';

type Raised = EvidenceOf<'lethal_trifecta_reachability' | 'toxic_capability_composition'>;

const ruleOf = ({ name }: Posture): Raised['rule'] =>
  name === TRIFECTA.name ? 'lethal_trifecta_reachability' : 'toxic_capability_composition';

/** What the session's tools could do together. Nothing has happened yet, so it is reported once and never alerts. */
export const posture: Detector<Raised> = ({ id, body, facts }) => {
  const signalOf = ({ byShell }: Posture): Raised['signal'] =>
    body.kind === 'tool_call' ? 'in_use' : byShell ? 'shell' : 'tools';
  const groups = Map.groupBy(facts.tools?.postures ?? [], (each) => `${ruleOf(each)} ${signalOf(each)}`);
  return [...groups.values()].flatMap((group): Raised[] => {
    const [first] = group;
    if (!first) return [];
    const text = group.map(({ name, tools, can }) => `${name}: ${tools.join(' + ')} can ${can}`).join('\n');
    const fill = { tools: first.tools.join(', '), can: first.can };
    return [{ rule: ruleOf(first), signal: signalOf(first), fill, span: { event_id: id, text } }];
  });
};
