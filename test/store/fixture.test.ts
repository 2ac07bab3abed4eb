// Never regenerate a fixture. A new version of the schema adds its own.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { offlineApi } from '../../src-main/host/monitor.ts';
import { dataDirOf } from '../../src-main/settings/data-dir.ts';
import { MIGRATIONS } from '../../src-main/store/migrations.ts';
import { startAttended } from '../support/attended.ts';
import { tempDir } from '../support/temp.ts';

const fixture = (name) => readFileSync(path.join(import.meta.dirname, '../fixtures', name));

test.each(MIGRATIONS.map((_, at) => at + 1))(
  'a log of version %i opens whole, and its sessions go on',
  async (version) => {
    const home = tempDir();
    mkdirSync(dataDirOf({}, home), { recursive: true });
    writeFileSync(path.join(dataDirOf({}, home), 'monitor.db'), gunzipSync(fixture(`log-v${version}.db.gz`)));
    // A command that only reads does not migrate the log.
    const offline = offlineApi({ dataDir: dataDirOf({}, home), home, env: {} });
    expect(await offline.call('verify', {})).toMatchObject({ ok: true });
    const { api, session } = await startAttended({ home });
    for (const line of String(fixture(`log-v${version}.answers.jsonl`))
      .trim()
      .split('\n')) {
      const { method, params, result } = JSON.parse(line);
      expect(await api.call(method, params), method).toMatchObject(result);
    }
    expect(await session('/home/dev/project', 'allowed').runs('cat ~/.aws/credentials', 'Again.')).toBe(true);
    expect(await session('/home/dev/project', 'poisoned').runs('git push')).toBe(false);
    expect(await api.call('verify', {})).toMatchObject({ ok: true });
  },
);
