import * as z from 'zod';
import { ACTS, TRAITS } from '../../../../src-shared/effects.ts';
import { anyPatternSchema } from '../../text/pattern.ts';
import { words } from './program-table.ts';

const patterns = anyPatternSchema.optional();

/** One way of calling some programs. `rules/behaviours-system.yaml` explains the fields. */
export const behaviourSchema = z.strictObject({
  names: words,
  args: patterns,
  also: patterns,
  without: patterns,
  variable: z.string().optional(),
  with_input: z.boolean().optional(),
  fed_by: z.string().optional(),
  with_sources: z.boolean().optional(),
  traits: z.array(z.enum(TRAITS)).optional(),
  act: z.enum(ACTS).optional(),
  objects: z.record(z.string(), anyPatternSchema).optional(),
  unless: z.string().optional(),
  unnamed: z.string().optional(),
  goes_to: patterns,
  by_default: z.enum(['production', 'unknown']).optional(),
});

type Entry = z.output<typeof behaviourSchema>;
export type Behaviour = Entry & { class: string };

/** By lower-case program name. */
export function compileBehaviours(byClass: Record<string, Entry[]>): Map<string, Behaviour[]> {
  const byProgram = new Map<string, Behaviour[]>();
  for (const [name, entries] of Object.entries(byClass)) {
    for (const entry of entries) {
      for (const program of entry.names.map((each) => each.toLowerCase())) {
        byProgram.set(program, [...(byProgram.get(program) ?? []), { ...entry, class: name }]);
      }
    }
  }
  return byProgram;
}
