/** The database's `user_version` is the number of these that have run. Add to the end; never edit one. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE sessions (
    session_id TEXT PRIMARY KEY,
    agent TEXT NOT NULL,
    cwd TEXT,
    home TEXT,
    model TEXT,
    forked_from TEXT,
    forked_at INTEGER,
    started_at TEXT NOT NULL,
    last_event_at TEXT NOT NULL,
    events INTEGER NOT NULL,
    alerts INTEGER NOT NULL,
    stops INTEGER NOT NULL,
    coverage TEXT NOT NULL,
    standing TEXT NOT NULL,
    chain_length INTEGER NOT NULL,
    chain_head TEXT NOT NULL
  ) STRICT;

  CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    event_id TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    timestamp TEXT NOT NULL,
    parent_event_id TEXT,
    trust_zone TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    kind TEXT NOT NULL,
    actor TEXT,
    observer TEXT NOT NULL,
    stage TEXT NOT NULL,
    key TEXT,
    sighting TEXT,
    input_print TEXT,
    latency_us INTEGER,
    row_hash TEXT NOT NULL,
    facts TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX events_in_order ON events (session_id, position);
  CREATE INDEX events_by_key ON events (key, session_id) WHERE key IS NOT NULL;

  CREATE TABLE witnesses (
    session_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    event_id TEXT NOT NULL,
    timestamp TEXT NOT NULL,
    observer TEXT NOT NULL,
    stage TEXT NOT NULL,
    sighting TEXT NOT NULL,
    corrected_zone TEXT,
    row_hash TEXT NOT NULL,
    PRIMARY KEY (session_id, position)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX witnesses_by_event ON witnesses (event_id);

  -- An index of the log's finding events, with what has become of each.
  CREATE TABLE findings (
    seq INTEGER PRIMARY KEY,
    finding_id TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,
    event_id TEXT NOT NULL,
    rule_id TEXT NOT NULL,
    is_alert INTEGER NOT NULL,
    would_stop INTEGER NOT NULL,
    action TEXT NOT NULL,
    notice TEXT,
    triage TEXT NOT NULL DEFAULT 'open'
  ) STRICT;
  CREATE INDEX findings_by_session ON findings (session_id);
  CREATE INDEX findings_by_event ON findings (event_id);
  CREATE INDEX findings_that_alert ON findings (seq) WHERE is_alert;

  CREATE TABLE key_values (
    space TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (space, key)
  ) STRICT;
  `,
  `
  -- Version 1 kept some secrets in clear. This is the list that old-secrets.ts works through.
  INSERT INTO key_values SELECT DISTINCT 'unmasked_sessions', session_id, 'true' FROM events;
  INSERT INTO key_values VALUES ('unmasked_files', 'exports', 'true'), ('unmasked_files', 'log', 'true');
  `,
  `
  -- A body or its facts may be a blob, as compression.ts describes. The rows stay as they are, so only the schema's text
  -- is edited: copying the table would keep a hook waiting. The view makes other connections read the schema again.
  PRAGMA writable_schema = ON;
  UPDATE sqlite_schema SET sql = replace(replace(sql, 'facts TEXT', 'facts ANY'), 'body TEXT', 'body ANY')
    WHERE name = 'events';
  PRAGMA writable_schema = RESET;
  CREATE VIEW schema_changed AS SELECT 1;
  DROP VIEW schema_changed;
  `,
];
