import { messageOf } from '../../src-shared/errors.ts';

/** A `note` is worth knowing, and nothing is broken. */
export interface Check {
  subject: string;
  result: 'ok' | 'note' | 'fault';
  detail: string;
  fix?: string;
}

export type Outcome = Omit<Check, 'subject'>;

export const ok = (detail: string): Outcome => ({ result: 'ok', detail });
export const note = (detail: string, fix: string): Outcome => ({ result: 'note', detail, fix });
export const fault = (detail: string, fix: string): Outcome => ({ result: 'fault', detail, fix });

/** An error is a fault of this subject, with `fix` as its fix, and stops no other check. */
export async function check(
  subject: string,
  fix: string,
  test: () => Outcome[] | Promise<Outcome[]>,
): Promise<Check[]> {
  try {
    return (await test()).map((outcome) => ({ subject, ...outcome }));
  } catch (error) {
    return [{ subject, ...fault(messageOf(error), fix) }];
  }
}
