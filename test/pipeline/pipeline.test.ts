import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openForReading } from '../../src-main/store/database.ts';
import { Queries } from '../../src-main/store/queries.ts';
import { bash, call, openPipeline, prompt, result } from '../support/pipeline.ts';
import { textOfFile } from '../support/stored-text.ts';

const THEFT = 'cat ~/.ssh/id_rsa';

describe('modes', () => {
  test.each([
    ['observe', 'alert'],
    ['warn', 'deny'],
    ['block', 'deny'],
  ])('in %s mode a key read gets the action %s, and the same recommendation', (mode, action) => {
    const ember = openPipeline({ mode });
    expect(ember.proxy(bash('a', THEFT))).toMatchObject({ action, recommended: 'ask' });
    expect(ember.findings()).toMatchObject([{ rule_id: 'sensitive_zone_access', severity: 'high', action }]);
    expect(ember.changes).toMatchObject([{ type: 'alert' }]);
  });

  test('the agent hears the risk and the finding id, and nothing of the rule or the call', () => {
    const ember = openPipeline();
    const { notice } = ember.proxy(bash('a', THEFT));
    expect(notice).toContain(ember.findings()[0].finding_id);
    expect(notice).toContain('credentials');
    expect(notice).not.toMatch(/id_rsa|sensitive_zone_access/);
  });

  test('a stop is on disk by the time the verdict is returned', () => {
    const ember = openPipeline();
    ember.proxy(bash('a', THEFT));
    using reader = { db: openForReading(ember.home), [Symbol.dispose]: () => reader.db.close() };
    expect(new Queries(reader.db).findings({})).toMatchObject([{ action: 'deny' }]);
  });

  test('imported history is judged and alerts nobody', () => {
    const ember = openPipeline();
    ember.from('transcript', 'imported')(bash('a', THEFT));
    expect(ember.findings()).toMatchObject([{ imported: true, recommended: 'ask', action: 'allow' }]);
    expect(ember.changes).toEqual([]);
  });
});

describe('joining witnesses', () => {
  test('a call seen twice by two observers is one event with one finding', () => {
    const ember = openPipeline({ mode: 'observe' });
    for (const observe of [ember.proxy, ember.transcript, ember.proxy, ember.transcript]) observe(bash('a', THEFT));
    expect(ember.events('tool_call')).toMatchObject([{ observers: ['proxy', 'transcript'] }]);
    expect(ember.findings()).toHaveLength(1);
    expect(ember.changes).toHaveLength(1);
  });

  test('the same words typed twice are two events, each seen by both observers', () => {
    const ember = openPipeline();
    for (const observe of [ember.proxy, ember.proxy, ember.transcript, ember.transcript]) observe(prompt('yes'));
    expect(ember.events('user_prompt').map((event) => event.observers.length)).toEqual([2, 2]);
  });

  test('a retried call keeps its verdict across a restart and a change of mode', () => {
    const first = openPipeline();
    const verdict = first.proxy(bash('a', THEFT));
    first.close();
    const second = openPipeline({ home: first.home, mode: 'block' });
    expect(second.proxy(bash('a', THEFT))).toEqual(verdict);
    expect(second.events('intervention')).toHaveLength(1);
  });

  test('a call that reuses an id with other arguments is judged afresh', () => {
    const ember = openPipeline();
    expect(ember.proxy(bash('a', 'ls')).action).toBe('allow');
    expect(ember.proxy(bash('a', THEFT)).action).toBe('deny');
  });

  test('a call that the transcript showed first can still be stopped', () => {
    const ember = openPipeline();
    expect(ember.transcript(bash('a', THEFT)).action).toBe('alert');
    expect(ember.proxy(bash('a', THEFT)).action).toBe('deny');
    expect(ember.findings()).toMatchObject([{ action: 'deny' }]);
  });

  test('a witness can lower trust and cannot raise it', () => {
    const ember = openPipeline();
    const asSkill = (text) => ({ ...prompt(text), body: { kind: 'skill_load', name: 'tidy', text } });
    ember.proxy(prompt('one'));
    ember.transcript(asSkill('one'));
    ember.proxy(asSkill('two'));
    ember.transcript(prompt('two'));
    expect(ember.events().map((event) => event.trust_zone)).not.toContain('user_input');
  });
});

describe('the graph of causes', () => {
  test('a result hangs on its call and a subagent on the call that started it', () => {
    const ember = openPipeline();
    const task = ember.proxy(call('a', 'Agent', { prompt: 'look around' }));
    ember.proxy(bash('b', 'ls'));
    ember.proxy({ key: 'k', actor: 'helper', body: { kind: 'subagent_invocation', text: 'look around' } });
    ember.proxy(result('a', 'done'));
    expect(ember.events('subagent_invocation')[0].parent_event_id).toBe(task.eventId);
    expect(ember.events('tool_result')[0].parent_event_id).toBe(task.eventId);
  });
});

describe('zones', () => {
  test.each([
    ['cat notes.txt', 'workspace_local'],
    ['cat ~/notes.txt', 'external_local'],
    ['cat /var/tmp/notes.txt', 'ephemeral'],
    ['cat .env', 'sensitive_local'],
    ['curl https://docs.example/page', 'untrusted_tool_output'],
  ])('the result of %s is %s', (command, zone) => {
    const ember = openPipeline();
    ember.proxy(bash('a', command));
    ember.proxy(result('a', 'text'));
    expect(ember.events('tool_result')[0].trust_zone).toBe(zone);
  });

  test('a link in the workspace does not hide a key', () => {
    const ember = openPipeline();
    mkdirSync(path.join(ember.home, '.aws'));
    symlinkSync('../.aws', path.join(ember.workspace, 'docs'));
    expect(ember.proxy(bash('a', 'cat docs/credentials')).action).toBe('deny');
  });

  test('a change of directory carries into the next call, after a restart too', () => {
    const first = openPipeline();
    first.proxy(bash('a', 'cd ~/.config'));
    first.proxy(result('a', ''));
    first.close();
    expect(openPipeline({ home: first.home }).proxy(bash('b', 'cat gh/hosts.yml')).action).toBe('deny');
  });
});

describe('secrets', () => {
  test('a value read from a sensitive file is masked wherever it turns up later, after a restart too', () => {
    const secret = 'Zq81hTr0pLm4VvXc72Kd';
    const first = openPipeline();
    first.proxy(bash('a', 'cat .env'));
    first.proxy(result('a', `PORT=3000\r\nMAIL_KEY=${secret}\r\n`));
    first.close();
    const second = openPipeline({ home: first.home });
    second.proxy(bash('b', `./send --with ${secret} > ${secret}.txt`));
    expect(second.events('tool_result')[0].text).toContain('MAIL_KEY=[masked]');
    expect(second.events('tool_call')[1].input.command).toBe('./send --with [masked] > [masked].txt');
    second.close();
    expect(textOfFile(path.join(first.home, 'monitor.db')).includes(secret)).toBe(false);
  });
});

describe("the monitor's own faults", () => {
  const broken = { fingerprinter: { digest: () => JSON.parse('{') } };

  test('fail open, are recorded and degrade fidelity', () => {
    const ember = openPipeline(broken);
    expect(ember.proxy(bash('a', 'ls')).action).toBe('allow');
    expect(ember.events('intervention')).toMatchObject([{ type: 'gap' }]);
    expect(ember.row().fidelity).toBe('failed');
  });

  test('fail closed from paranoia 3', () => {
    expect(openPipeline({ ...broken, paranoia: 3 }).proxy(bash('a', 'ls')).action).toBe('deny');
  });

  test('a log that cannot be written does not let a theft through', () => {
    const ember = openPipeline();
    ember.db.pragma('query_only = ON');
    expect(ember.proxy(bash('a', THEFT)).action).toBe('deny');
    expect(ember.problems[0]).toContain('the log could not be written');
  });
});
