import { z } from 'zod';
import { configSchema } from './config.ts';

/** The part of `config.yaml` that the Settings view and the tray edit. */
export const preferencesSchema = configSchema.pick({ notifications: true, start_at_login: true, retention_days: true });
export type Preferences = z.infer<typeof preferencesSchema>;

export const PREFERENCE_PARAMS = {
  preferences: z.strictObject({}),
  /** Changes only the keys that it is given. */
  savePreferences: z.strictObject({
    notifications: preferencesSchema.shape.notifications.unwrap().optional(),
    start_at_login: z.boolean().optional(),
    retention_days: preferencesSchema.shape.retention_days.unwrap().optional(),
  }),
};

export interface PreferenceResults {
  preferences: Preferences;
  savePreferences: null;
}
