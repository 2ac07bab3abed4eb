import { UserError } from '../../src-shared/errors.ts';
import type { Deleted } from '../../src-shared/preferences.ts';
import { OWN_SESSION } from '../../src-shared/sessions.ts';
import type { SnapshotStore } from '../snapshots/store.ts';
import type { Retention } from '../store/retention.ts';
import type { Handlers } from './handlers.ts';
import type { Controlled } from './person-handlers.ts';
import { notePreferences } from './preference-handlers.ts';

export function retentionHandlers(
  { settings, controls, store }: Controlled,
  retention: Retention,
  snapshots: SnapshotStore,
): Partial<Handlers> {
  /** Deleting an alert that nobody has seen is how an attacker would cover up, so that raises one. */
  function note(method: string, deleted: Deleted): Deleted {
    const loosened = deleted.open_alerts > 0 ? [`${method} deleted open alerts (${deleted.open_alerts})`] : [];
    if (deleted.sessions > 0) notePreferences(controls, [method], loosened, 'outside');
    return deleted;
  }
  return {
    async prune(given) {
      const { retention_days = null, retention_mb = null } =
        (given.retention_days ?? given.retention_mb) ? given : settings.config;
      if (!retention_days && !retention_mb) {
        throw new UserError(
          'no limit is set: give --days or --mb, or set retention_days or retention_mb in config.yaml',
        );
      }
      return note('prune', await retention.prune({ days: () => retention_days, megabytes: () => retention_mb }));
    },
    async forget({ session_id }) {
      if (session_id === OWN_SESSION) throw new UserError("the log of Ember's own settings cannot be forgotten");
      // Snapshots can outlast a session that retention has deleted.
      const hadSnapshots = (await snapshots.forget(session_id)) > 0;
      if (!hadSnapshots && !store.queries.session(session_id))
        throw new UserError(`no session has the id ${session_id}`);
      return note('forget', await retention.forget(session_id));
    },
  };
}
