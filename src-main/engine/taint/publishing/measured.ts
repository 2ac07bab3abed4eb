import type { Effect } from '../../../../src-shared/effects.ts';
import type { RunCommand } from '../../effects/shell/scope.ts';
import type { PublishingTables } from './tables.ts';

/** A secret that goes only into a length or a checksum is not printed. */
export function markMeasured(effects: Effect[], commands: RunCommand[], { measuring }: PublishingTables): void {
  for (const [
    index,
    {
      operands: [command],
    },
  ] of effects.entries()) {
    if (!command?.classes?.includes('prints_secret')) continue;
    const takers = commands.filter(({ input }) => input.from.includes(index));
    const isKept =
      effects.some(({ fed_by }) => fed_by?.includes(index)) ||
      commands.some(({ args }) => args.some(({ from }) => from.includes(index)));
    const isMeasured =
      measuring.programs.includes(takers.at(-1)?.name ?? '') &&
      takers.slice(0, -1).every(({ name }) => measuring.decoders.includes(name));
    if (isMeasured && !isKept) command.classes = command.classes.filter((name) => name !== 'prints_secret');
  }
}
