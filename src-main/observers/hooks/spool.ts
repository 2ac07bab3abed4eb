// The spool keeps what a hook judged while it could neither reach the monitor nor write the log. Each entry is a file
// of its own, so hooks need no lock.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { EVENT_KINDS, type ObservedBody, type Observer } from '../../../src-shared/events.ts';
import type { Action, Finding } from '../../../src-shared/findings.ts';
import type { Intake } from '../../../src-shared/observations.ts';
import { observersWith } from '../../../src-shared/observers.ts';
import { parseJson } from '../../agents/json.ts';
import { OWNER_ONLY_FILE } from '../../settings/data-dir.ts';

const MAX_ENTRIES = 500;
const MAX_ENTRY_BYTES = 256 * 2 ** 10;

export const nameOfGate = (observer: Observer): string =>
  observer === 'hook' ? 'the hook' : observer === 'mcp' ? 'the MCP proxy' : 'Guard';

const optional = z.string().optional();
const observedKind = z.looseObject({ kind: z.enum(EVENT_KINDS).exclude(['finding', 'intervention']) });
const findingId = z.looseObject({ finding_id: z.string(), rule_id: z.string() });
const entrySchema = z.object({
  session: z.object({
    id: z.string(),
    agent: z.string(),
    cwd: optional,
    model: optional,
    opening: optional,
    services: z.array(z.string()).optional(),
  }),
  observer: z.enum(observersWith('canStop')).optional(),
  /** Their secrets have already been masked. */
  observations: z.array(
    z.object({
      key: z.string(),
      sighting: optional,
      timestamp: optional,
      actor: optional,
      cwd: optional,
      standsAlone: z.boolean().optional(),
      isLookedUp: z.boolean().optional(),
      judged: z.object({
        eventId: optional,
        inputPrint: optional,
        allowedBy: z.array(z.string()).optional(),
        action: z.custom<Action>((action) => typeof action === 'string'),
        findings: z.array(z.custom<Finding>((each) => findingId.safeParse(each).success)),
      }),
      body: z.custom<ObservedBody>((body) => observedKind.safeParse(body).success),
    }),
  ),
});
export type SpoolEntry = z.infer<typeof entrySchema>;

const folderOf = (dataDir: string): string => path.join(dataDir, 'hook-spool');

function filesOf(dataDir: string): string[] {
  const folder = folderOf(dataDir);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.sort().map((name) => path.join(folder, name));
}

export function appendToSpool(dataDir: string, entry: SpoolEntry): void {
  if (filesOf(dataDir).length >= MAX_ENTRIES) throw new Error(`${folderOf(dataDir)} is full`);
  mkdirSync(folderOf(dataDir), { recursive: true, mode: 0o700 });
  const whole = JSON.stringify(entry);
  const text = Buffer.byteLength(whole) <= MAX_ENTRY_BYTES ? whole : JSON.stringify({ ...entry, observations: [] });
  const file = path.join(folderOf(dataDir), `${Date.now()}-${process.hrtime.bigint()}-${process.pid}`);
  writeFileSync(file, text, { mode: OWNER_ONLY_FILE });
  renameSync(file, `${file}.json`);
}

/** Undefined for a file that is damaged, or that the monitor has just taken. */
function readEntry(file: string): SpoolEntry | undefined {
  try {
    return entrySchema.parse(parseJson(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

function replay({ session, observer = 'hook', observations }: SpoolEntry, intake: Intake): void {
  const source = { session, observer, stage: 'past' } as const;
  intake.reportGap(source, `The monitor did not answer, so ${nameOfGate(observer)} judged by itself.`);
  for (const observation of observations) {
    const wasGated = observation.body.kind === 'tool_call' && !observation.standsAlone;
    intake.submit(wasGated ? { ...source, stage: 'pending' } : source, observation);
  }
}

/** Gives a hook the session's spooled events, and leaves them for the monitor. */
export function recallSpool(dataDir: string, sessionId: string, intake: Intake): void {
  for (const entry of filesOf(dataDir).map(readEntry)) if (entry?.session.id === sessionId) replay(entry, intake);
}

/** Only for the holder of the data folder's lock. Nothing is removed before `commit` has run. */
export function importSpool(dataDir: string, intake: Intake, commit: () => void): void {
  const files = filesOf(dataDir);
  if (files.length === 0) return;
  for (const entry of files.map(readEntry)) if (entry) replay(entry, intake);
  commit();
  for (const file of files) rmSync(file, { force: true });
}
