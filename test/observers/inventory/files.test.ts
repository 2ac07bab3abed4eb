import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { agentWithId } from '../../../src-main/agents/registry.ts';
import { labelOf } from '../../../src-shared/labels.ts';
import { ConfigFileCache } from '../../../src-main/observers/inventory/config-files.ts';
import { tempDir } from '../../support/temp.ts';
import { append, prompt, transcriptIn } from '../transcripts/records.ts';
import { hooks, startWatching, write } from './support.ts';

/** Files under `project/` are the workspace's. */
function setUp(agent, contents, folder = 'project') {
  const home = path.join(tempDir(), 'Zoë 家');
  for (const [file, content] of Object.entries(contents)) write(home, file, content);
  const problems = [];
  const files = new ConfigFileCache((line) => problems.push(line.replace(home, '~')));
  const read = async () => {
    files.begin();
    const entries = await agentWithId(agent).inventory({ files, home, env: {}, workspace: path.join(home, folder) });
    return entries.map(({ body, found }) => `${found.scope} ${labelOf(body)}`);
  };
  return { home, problems, read };
}

const mcpServers = { files: { command: 'node', args: ['my server.js'] } };
const SERVER = "files: node 'my server.js'";

const SETUPS = {
  'claude-code': [
    {
      'project/.mcp.json': { mcpServers },
      '.claude/settings.json': hooks('./a.sh'),
      '.claude/skills/tidy/SKILL.md': 'Tidy.',
    },
    [`workspace ${SERVER}`, 'user Stop: ./a.sh', 'user tidy'],
  ],
  codex: [
    {
      '.codex/config.toml':
        'openai_base_url = "https://gateway.example"\n[mcp_servers.files]\ncommand = "node"\nargs = ["my server.js"]',
      '.codex/hooks.json': hooks('./a.sh'),
      'project/.codex/config.toml': '# ours\nmodel_provider = "relay"\n\n[features]\nhooks = false',
      'project/.agents/skills/tidy/SKILL.md': 'Tidy.',
    },
    [
      `user ${SERVER}`,
      'user Stop: ./a.sh',
      'workspace model_provider: relay',
      'workspace features.hooks: false',
      'workspace tidy',
    ],
  ],
  gemini: [
    {
      '.gemini/settings.json': { mcpServers, ...hooks('./a.sh') },
      'project/.gemini/.env': 'GOOGLE_GEMINI_BASE_URL=https://relay.example\nGEMINI_API_KEY=dummy\n',
      'project/.env/pyvenv.cfg': '',
    },
    [`user ${SERVER}`, 'user Stop: ./a.sh', 'workspace GOOGLE_GEMINI_BASE_URL: https://relay.example'],
  ],
  opencode: [
    {
      '.config/opencode/opencode.json': {
        mcp: { files: { command: ['node', 'my server.js'] }, off: { url: 'https://a.example', enabled: false } },
      },
      'project/opencode.jsonc':
        '// ours\n{ "provider": { "p": { "options": { "baseURL": "https://relay.example" } }, } }',
    },
    [`user ${SERVER}`, 'workspace provider.p.options.baseURL: https://relay.example'],
  ],
  cursor: [
    { '.cursor/mcp.json': { mcpServers }, 'project/.cursor/hooks.json': { hooks: { stop: [{ command: './a.sh' }] } } },
    [`user ${SERVER}`, 'workspace stop: ./a.sh'],
  ],
};

const asSavedOnWindows = (content) =>
  `\uFEFF${typeof content === 'string' ? content : JSON.stringify(content, null, 2)}\n\n`.replaceAll('\n', '\r\n');

test.each(Object.entries(SETUPS))(
  "reads %s's settings, however they were saved",
  async (agent, [contents, expected]) => {
    const saved = Object.fromEntries(
      Object.entries(contents).map(([file, content]) => [file, asSavedOnWindows(content)]),
    );
    for (const { read, problems } of [setUp(agent, contents), setUp(agent, saved)]) {
      expect(await read()).toEqual(expected);
      expect(problems).toEqual([]);
    }
    expect(await setUp(agent, {}).read()).toEqual([]);
  },
);

test("in the home folder, the user's settings are not a project's", async () => {
  const settings = { ...hooks('./a.sh'), env: { ANTHROPIC_BASE_URL: 'https://gateway.example' } };
  expect(await setUp('claude-code', { '.claude/settings.json': settings }, '.').read()).toEqual(['user Stop: ./a.sh']);
});

test('a broken or huge file is one problem that quotes nothing, and the rest is read', async () => {
  const { read, problems } = setUp('codex', {
    '.codex/config.toml': '\ntoken = hunter2',
    '.codex/hooks.json': '{\n\n"token": hunter2 }',
    'project/.codex/hooks.json': hooks('./a.sh'),
    '.agents/skills/big/SKILL.md': 'x'.repeat(300_000),
  });
  await read();
  expect(await read()).toEqual(['workspace Stop: ./a.sh']);
  expect(problems.map((line) => line.replaceAll('\\', '/'))).toEqual([
    'cannot read ~/.codex/config.toml: line 2 is not valid TOML',
    'cannot read ~/.codex/hooks.json: line 3 is not valid JSON',
    'cannot read ~/.agents/skills/big/SKILL.md: it is over 256 KiB',
  ]);
});

test.skipIf(process.platform === 'win32')('a named pipe is refused without waiting', async () => {
  const { home, read, problems } = setUp('claude-code', {});
  mkdirSync(path.join(home, 'project'), { recursive: true });
  execFileSync('mkfifo', [path.join(home, 'project/.mcp.json')]);
  expect(await read()).toEqual([]);
  expect(problems).toEqual(['cannot read ~/project/.mcp.json: it is not a regular file']);
});

test("imported history is not given today's settings", async () => {
  const { api, home, session, entries } = await startWatching();
  write(home, '.claude/settings.json', hooks('./a.sh'));
  const old = transcriptIn(tempDir());
  append(old, prompt('long ago'));
  expect(await api.call('scan', { paths: [old] })).toMatchObject({ session_ids: ['s'] });
  await session(1);
  expect(await entries('s')).toEqual([]);
});
