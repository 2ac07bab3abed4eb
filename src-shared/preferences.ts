import * as z from 'zod';
import { type Config, configSchema, upstreamsSchema } from './config.ts';

/** The part of `config.yaml` that the Settings view and the tray edit. */
export const preferencesSchema = configSchema.pick({ notifications: true, start_at_login: true, retention_days: true });
export type Preferences = z.infer<typeof preferencesSchema>;

/** The sections of the rulebook that a user most often adds to. */
export const LIST_NAMES = [
  'sensitive_paths',
  'trusted_hosts',
  'storage_prefixes',
  'instruction_patterns',
  'argument_patterns',
] as const;
export type ListName = (typeof LIST_NAMES)[number];

export interface OwnList {
  /** As they were typed. */
  entries: string[];
  /** How many more are written as maps, which only the file can edit. */
  detailed: number;
}
export type OwnLists = Record<ListName, OwnList>;

const upstreamNameSchema = upstreamsSchema.keyof();
export const UPSTREAM_NAMES = upstreamNameSchema.options;
export type UpstreamName = z.infer<typeof upstreamNameSchema>;

const upstreamEditSchema = z.strictObject({
  url: z.string().trim().max(4000),
  /** Needed when the saved address holds credentials and the new one has none. */
  credentials: z.enum(['keep', 'drop']).optional(),
});
export type UpstreamEdit = z.infer<typeof upstreamEditSchema>;

const entriesSchema = z.array(z.string().min(1).max(1000)).max(1000).optional();
const listEditSchema = z.strictObject({ add: entriesSchema, remove: entriesSchema });
export type ListEdit = z.infer<typeof listEditSchema>;

export interface EditableSettings extends Preferences, Pick<Config, 'hold_seconds' | 'disclosure' | 'snapshots'> {
  /** `url` is without the login and the query, either of which may be a credential. */
  upstreams: { name: UpstreamName; url: string; has_credentials: boolean }[];
  /** The `--upstream` flag, which replaces them all for this run. */
  upstream_flag: string | null;
  lists: OwnLists;
  file: string;
}

const retentionDays = preferencesSchema.shape.retention_days.unwrap();

export const PREFERENCE_PARAMS = {
  preferences: z.strictObject({}),
  settings: z.strictObject({}),
  /** Changes only the keys that it is given. */
  savePreferences: z.strictObject({
    notifications: preferencesSchema.shape.notifications.unwrap().optional(),
    start_at_login: z.boolean().optional(),
    retention_days: retentionDays.optional(),
    hold_seconds: configSchema.shape.hold_seconds.unwrap().optional(),
    disclosure: configSchema.shape.disclosure.unwrap().optional(),
    /** Switches them on or off. */
    snapshots: z.boolean().optional(),
    upstreams: z.partialRecord(upstreamNameSchema, upstreamEditSchema).optional(),
    lists: z.partialRecord(z.enum(LIST_NAMES), listEditSchema).optional(),
    via: z.enum(['window', 'outside']).optional(),
  }),
  /** What this retention would delete now. */
  expiring: z.strictObject({ retention_days: retentionDays.unwrap() }),
  /** Deletes now, by these limits or else by the saved ones. */
  prune: z.strictObject({ retention_days: z.int().positive().optional(), retention_mb: z.int().positive().optional() }),
  forget: z.strictObject({ session_id: z.string().min(1) }),
};

export interface Deleted {
  sessions: number;
  open_alerts: number;
  /** What is left. */
  log_mb: number;
}

export interface PreferenceResults {
  preferences: Preferences;
  settings: EditableSettings;
  savePreferences: null;
  expiring: { sessions: number; alerts: number };
  prune: Deleted;
  forget: Deleted;
}
