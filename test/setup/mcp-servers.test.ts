import { describe, expect, it } from 'vitest';
import { planUnwrap } from '../../src-main/setup/init.ts';
import { applyPlan } from '../../src-main/setup/plan.ts';
import { userWith } from './user.ts';

const SERVERS = `{
  "mcpServers": {
    "files": { "command": "npx", "args": ["-y", "files-mcp", "a b"], "env": { "TOKEN": "not-for-the-ledger" } },
    "bare": {
      "command": "notes-mcp"
    },
    "remote": { "url": "https://mcp.example.com" }
  }
}
`;
const CLIENTS = [
  ['cursor', '.cursor/mcp.json', SERVERS],
  ['claude-desktop', '.config/Claude/claude_desktop_config.json', `\uFEFF${SERVERS.replaceAll('\n', '\r\n')}`],
  ['claude-code', '.claude.json', SERVERS],
  ['gemini', '.gemini/settings.json', `// mine\n${SERVERS}`],
  [
    'codex',
    '.codex/config.toml',
    '# mine\n[mcp_servers.files]\ncommand = "npx"\nargs = ["-y", "files-mcp"]\n\n[mcp_servers.bare]\ncommand = "notes-mcp"\n',
  ],
  [
    'opencode',
    '.config/opencode/opencode.json',
    '{"mcp": {"files": {"type": "local", "command": ["npx", "files-mcp"]}, "bare": {"command": ["notes-mcp"]}}}',
  ],
];

describe.each(CLIENTS)('the servers of %s', (agent, file, saved) => {
  it('are wrapped once, and come back byte for byte', () => {
    const user = userWith({ [file]: saved });
    user.init({ agents: [agent], mcp: true });
    const wrapped = user.read(file);
    expect(wrapped.match(/mcp-proxy/g)).toHaveLength(2);
    expect(user.read('.ember/agent-monitor/setup.json') ?? '').not.toContain('not-for-the-ledger');
    user.init({ agents: [agent], mcp: true });
    expect(user.read(file)).toBe(wrapped);
    user.uninstall(agent);
    expect(user.read(file)).toBe(saved);
  });

  it('are left alone without --mcp', () => {
    const user = userWith({ [file]: saved });
    user.init({ agents: [agent] });
    expect(user.read(file)).not.toContain('mcp-proxy');
  });
});

it("unwraps without touching the hooks or the user's later edits", () => {
  const user = userWith({ '.cursor/mcp.json': SERVERS });
  user.init({ mcp: true });
  user.edit('.cursor/mcp.json', '"a b"', '"c d"');
  for (const plan of planUnwrap(user.host)) applyPlan(user.host, plan);
  expect(user.read('.cursor/mcp.json')).toBe(SERVERS.replace('a b', 'c d'));
  expect(user.read('.cursor/hooks.json')).toContain('hook cursor');
});

it('leaves a whole command line to the client, and wraps a program whose path has a space', () => {
  const user = userWith({ 'my tools/notes': '', '.cursor/mcp.json': SERVERS.replace('"npx"', '"/usr/bin/npx -y"') });
  user.edit('.cursor/mcp.json', 'notes-mcp', `${user.host.home}/my tools/notes`);
  user.init({ mcp: true });
  const { files, bare } = JSON.parse(user.read('.cursor/mcp.json')).mcpServers;
  expect([files.command, bare.args]).toEqual(['/usr/bin/npx -y', expect.arrayContaining(['mcp-proxy'])]);
});

it('names the remote servers that it skips', () => {
  const user = userWith({ '.claude.json': SERVERS });
  const notesOf = (mcp) => user.init({ agents: ['claude-code'], mcp })[0].notes.join('\n');
  expect(notesOf(false)).not.toContain('skips');
  expect(notesOf(true)).toContain('skips these remote ones: remote. The hooks still see');
});
