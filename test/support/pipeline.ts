import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { callKey, resultKey, textKey } from '../../src-main/agents/keys.ts';
import { Fingerprinter } from '../../src-main/engine/stakes/secrets/fingerprints.ts';
import { sessionRowOf } from '../../src-main/pipeline/fidelity.ts';
import { followLinks } from '../../src-main/pipeline/follow-links.ts';
import { Pipeline } from '../../src-main/pipeline/pipeline.ts';
import { loadRulebook } from '../../src-main/settings/rule-files.ts';
import { openForWriting } from '../../src-main/store/database.ts';
import { storeOf } from '../../src-main/store/store.ts';
import { tempDir } from './temp.ts';

const rulebook = loadRulebook();

export const prompt = (text, sighting = randomUUID()) => ({
  key: textKey(text),
  sighting,
  body: { kind: 'user_prompt', text },
});
export const call = (id, tool, input) => ({ key: callKey(id), body: { kind: 'tool_call', call_id: id, tool, input } });
export const bash = (id, command) => call(id, 'Bash', { command });
export const result = (id, text) => ({ key: resultKey(id), body: { kind: 'tool_result', call_id: id, text } });

/** The real pipeline on a real database, with one session. Opening the same home again is a restart. */
export function openPipeline({ home = tempDir(), mode = 'warn', paranoia = 2, ...overrides } = {}) {
  const workspace = path.join(home, 'project');
  mkdirSync(workspace, { recursive: true });
  const db = openForWriting(home);
  const changes = [];
  const problems = [];
  const store = storeOf(db, () => {});
  const settings = { rulebook, mode, paranoia };
  const pipeline = new Pipeline({
    store,
    settings: () => settings,
    fingerprinter: new Fingerprinter('test key'),
    home,
    followLinks,
    onChange: (change) => changes.push(change),
    onProblem: (line) => problems.push(line),
    ...overrides,
  });
  const close = () => {
    store.batch.commit();
    db.close();
  };
  onTestFinished(close);

  const session = { id: 'session-1', agent: 'claude-code', cwd: workspace };
  const from = (observer, stage) => (observation) => pipeline.submit({ session, observer, stage }, observation);
  const committed =
    (read) =>
    (...args) => {
      store.batch.commit();
      return read(...args);
    };
  return {
    pipeline,
    db,
    store,
    settings,
    session,
    home,
    workspace,
    changes,
    problems,
    close,
    from,
    proxy: from('proxy', 'pending'),
    transcript: from('transcript', 'past'),
    events: committed((kind) => store.queries.events(session.id).filter((event) => !kind || event.kind === kind)),
    findings: committed(() => store.queries.findings({})),
    row: committed((later = 0) => sessionRowOf(store.queries.session(session.id), Date.now() + later)),
  };
}
