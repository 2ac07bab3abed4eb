import { bareUpstream } from '../../src-shared/config.ts';
import type { SettingsChange, Via } from '../../src-shared/decisions.ts';
import { UPSTREAM_NAMES } from '../../src-shared/preferences.ts';
import type { Controls } from '../pipeline/controls.ts';
import { loosenedSafeguards } from '../settings/loosened.ts';
import { editedUpstream, hasCredentials } from '../settings/upstream-edit.ts';
import type { Retention } from '../store/retention.ts';
import type { Handlers } from './handlers.ts';
import type { Controlled } from './person-handlers.ts';

/** Logs the names of the keys and not their values, which may hold credentials. */
export function notePreferences(controls: Controls, keys: string[], loosened: string[], via: Via | undefined): void {
  const change: SettingsChange & { preferences: string[] } = { preferences: keys };
  controls.noteSettings({ type: 'settings', change }, loosened, via);
}

export function preferenceHandlers(
  { settings, controls, store, onChange }: Controlled,
  retention: Retention,
): Partial<Handlers> {
  return {
    preferences() {
      const { notifications, start_at_login, retention_days } = settings.config;
      return { notifications, start_at_login, retention_days };
    },
    settings() {
      const { notifications, start_at_login, retention_days, hold_seconds, disclosure, snapshots } = settings.config;
      const { upstreams, lists } = settings.safeguards;
      return {
        notifications,
        start_at_login,
        retention_days,
        hold_seconds,
        disclosure,
        snapshots,
        upstreams: UPSTREAM_NAMES.map((name) => ({
          name,
          url: bareUpstream(upstreams[name]),
          has_credentials: hasCredentials(upstreams[name]),
        })),
        upstream_flag: settings.upstreamFlag === undefined ? null : bareUpstream(settings.upstreamFlag),
        lists,
        file: settings.file,
      };
    },
    savePreferences({ via, ...change }) {
      const before = settings.safeguards;
      const upstreams = UPSTREAM_NAMES.flatMap((name) => {
        const edit = change.upstreams?.[name];
        return edit ? [[name, editedUpstream(before.upstreams[name], edit)] as const] : [];
      });
      const snapshots = change.snapshots === undefined ? undefined : { ...before.snapshots, enabled: change.snapshots };
      settings.save({ ...change, snapshots, upstreams: Object.fromEntries(upstreams) });
      notePreferences(controls, Object.keys(change), loosenedSafeguards(before, settings.safeguards), via);
      store.batch.commit();
      if (change.retention_days) retention.sweep();
      onChange({ type: 'status' });
      return null;
    },
    expiring: ({ retention_days }) => retention.expiring(retention_days),
  };
}
