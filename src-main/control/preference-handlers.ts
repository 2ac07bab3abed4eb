import type { Controlled } from './person-handlers.ts';
import type { Handlers } from './handlers.ts';

export function preferenceHandlers({ settings, onChange }: Controlled): Partial<Handlers> {
  return {
    preferences() {
      const { notifications, start_at_login, retention_days } = settings.config;
      return { notifications, start_at_login, retention_days };
    },
    savePreferences(change) {
      settings.save(change);
      onChange({ type: 'status' });
      return null;
    },
  };
}
