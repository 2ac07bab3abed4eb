import type { Combination } from '../../effects/tools/tables.ts';
import type { Posture, Power } from '../../facts.ts';

export const TRIFECTA: Combination = {
  name: 'lethal_trifecta',
  needs: ['private_data', 'untrusted_input', 'network_out'],
  can: 'read private data, take in text that anyone wrote, and send data out',
};

/** A tool that has a power. */
export interface Holder {
  tool: string;
  isBuiltIn: boolean;
}

export type Holders = ReadonlyMap<Power, Holder>;

/** Keeps one holder of each power. A built-in is preferred, so that a server is not blamed for a power that the agent had anyway. */
export function addHolder(holders: Map<Power, Holder>, holder: Holder, powers: Power[]): void {
  for (const power of powers) {
    const held = holders.get(power);
    if (!held || (holder.isBuiltIn && !held.isBuiltIn)) holders.set(power, holder);
  }
}

/** It looks at powers alone, so regrouping tools among servers changes nothing. */
export function postureOf({ name, needs, can }: Combination, holders: Holders): Posture | undefined {
  const shell = holders.get('shell_exec');
  const parts = needs.flatMap((power) => holders.get(power) ?? []);
  const isComplete = parts.length === needs.length;
  const isBuiltIn = parts.every((part) => part.isBuiltIn);
  if (shell && (!isComplete || isBuiltIn)) {
    return { name, can, tools: [shell.tool], byShell: true, isBuiltIn: shell.isBuiltIn };
  }
  const tools = [...new Set(parts.map(({ tool }) => tool))];
  return isComplete ? { name, can, tools, byShell: false, isBuiltIn } : undefined;
}
