import type { Posture } from '../../facts.ts';
import { TRIFECTA } from '../../inventory/tools/postures.ts';
import type { Detector, Evidence } from './detector.ts';

const ruleOf = ({ name }: Posture): string =>
  name === TRIFECTA.name ? 'lethal_trifecta_reachability' : 'toxic_capability_composition';

/** What the session's tools could do together. Nothing has happened yet, so it is told once and alerts nobody. */
export const posture: Detector = ({ id, body, facts }) => {
  const signalOf = ({ byShell }: Posture): string =>
    body.kind === 'tool_call' ? 'in_use' : byShell ? 'shell' : 'tools';
  const groups = Map.groupBy(facts.tools?.postures ?? [], (each) => `${ruleOf(each)} ${signalOf(each)}`);
  return [...groups.values()].flatMap((group): Evidence[] => {
    const [first] = group;
    if (!first) return [];
    const text = group.map(({ name, tools, can }) => `${name}: ${tools.join(' + ')} can ${can}`).join('\n');
    const fill = { tools: first.tools.join(', '), can: first.can };
    return [{ rule: ruleOf(first), signal: signalOf(first), fill, span: { event_id: id, text } }];
  });
};
