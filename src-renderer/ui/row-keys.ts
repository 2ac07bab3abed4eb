import type { KeyboardEvent } from 'react';

/** Where an arrow, page, Home or End key leads in a list. Undefined for any other key. */
export function indexAfterKey(key: string, current: number, length: number): number | undefined {
  const steps: Record<string, number> = {
    ArrowUp: -1,
    ArrowDown: 1,
    PageUp: -10,
    PageDown: 10,
    Home: -length,
    End: length,
  };
  const step = steps[key];
  return step === undefined ? undefined : Math.max(0, Math.min(length - 1, current + step));
}

/** The key handler of a row in a sidebar: the whole list is one tab stop, and the selection follows the focus. */
export function moveBetweenRows(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...(event.currentTarget.closest('.sidebar')?.querySelectorAll<HTMLElement>('.row') ?? [])];
  const index = indexAfterKey(event.key, rows.indexOf(event.currentTarget), rows.length);
  if (index === undefined) return;
  event.preventDefault();
  rows[index]?.focus();
  rows[index]?.click();
}
