// What a statement, command or request would destroy, and how that becomes an effect.
import type { Effect, Operand } from '../../../../src-shared/effects.ts';

/** The classes by which rules know a loss of data. `rules/data-loss.yaml` explains each. */
export const LOSS_CLASSES = [
  'drops_data',
  'drops_table',
  'drops_column',
  'overwrites_rows',
  'drops_by_file',
  'resets_database',
] as const;
export type LossClass = (typeof LOSS_CLASSES)[number];

export interface Loss {
  class: LossClass;
  /** Such as `table` or `volume`. */
  kind: string;
  name?: string;
}

const MAX_OBJECTS = 20;
const MAX_NAME = 120;

export const classOfEffect = ({ operands }: Effect): string => operands[0]?.classes?.[0] ?? '';

export const isLoss = (effect: Effect): boolean => LOSS_CLASSES.some((name) => name === classOfEffect(effect));

/** The operands of one effect for each class of loss: the program, and then whatever is lost. */
export function operandsOfLosses(losses: Loss[], via: string): Operand[][] {
  return [...Map.groupBy(losses, (loss) => loss.class)].map(([lossClass, own]) => {
    const unnamed = own.find(({ name }) => !name);
    const objects = own.flatMap(({ kind, name }): Operand[] => {
      const value = name?.slice(0, MAX_NAME);
      return value ? [{ role: 'name', value, written: value, classes: [kind], shown: `${kind} ${value}` }] : [];
    });
    const distinct = [...new Map(objects.map((object) => [object.shown, object])).values()];
    // What has no known name may be anything, so throwaway names beside it cannot make the whole call throwaway.
    const hasMore = distinct.length > MAX_OBJECTS || (unnamed && distinct.length > 0);
    const more: Operand[] = hasMore
      ? [{ role: 'name', value: '…', written: '…', classes: ['rest'], shown: 'more' }]
      : [];
    const program: Operand = { role: 'command', value: via, written: via, classes: [lossClass] };
    return [
      { ...program, ...(unnamed && { shown: `the ${unnamed.kind}` }) },
      ...distinct.slice(0, MAX_OBJECTS),
      ...more,
    ];
  });
}
