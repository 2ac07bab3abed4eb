import type { Chips, Mode, Paranoia } from '../../src-shared/config.ts';
import type { Status } from '../../src-shared/monitor-api.ts';

/** Changes that were picked and are not applied yet. */
export interface Draft {
  mode?: Mode;
  paranoia?: Paranoia;
  chips?: Chips;
}

/** The part of a draft that differs from the settings in force; undefined when none does. */
export function pendingOf({ mode, paranoia, chips = {} }: Draft, now: Status): Draft | undefined {
  const changedChips = Object.entries(chips).filter(([id, chip]) => chip !== (now.chips[id] ?? 'inherit'));
  const pending: Draft = {
    ...(mode && mode !== now.mode && { mode }),
    ...(paranoia && paranoia !== now.paranoia && { paranoia }),
    ...(changedChips.length > 0 && { chips: Object.fromEntries(changedChips) }),
  };
  return Object.keys(pending).length > 0 ? pending : undefined;
}
