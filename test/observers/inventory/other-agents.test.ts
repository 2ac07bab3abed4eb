import { test } from 'vitest';
import { userWith } from '../../setup/user.ts';
import { startHookedMonitor } from '../../support/hooked.ts';
import { eventually, hooks, write } from './support.ts';

const servers = (name) => ({ mcpServers: { [name]: { command: 'serve', args: [name] } } });

test.each([
  [
    'copilot',
    {
      '.copilot/mcp-config.json': servers('mine'),
      'project/.github/mcp.json': servers('theirs'),
      'project/.github/hooks/lint.json': { version: 1, hooks: { agentStop: [{ bash: './lint.sh' }] } },
      'project/.github/copilot/settings.json': { disableAllHooks: true },
    },
  ],
  [
    'qwen',
    {
      '.qwen/settings.json': servers('mine'),
      'project/.qwen/settings.json': { ...servers('theirs'), ...hooks('./lint.sh'), disableAllHooks: true },
    },
  ],
])("the servers and hooks of %s are listed, without Ember's own", async (agent, files) => {
  const { home, workspace, hook, events } = await startHookedMonitor();
  for (const [file, content] of Object.entries(files)) write(home, file, content);
  userWith({}, {}, home).init({ agents: [agent] });
  await hook({ session_id: 's1', cwd: workspace, hook_event_name: 'SessionStart' }, agent);

  const listed = async () => [
    ...(await events('mcp_registration')).map(({ server }) => server),
    ...(await events('hook_registration'))
      .map(({ bypass, command }) => bypass ?? command)
      .sort((a, b) => a.localeCompare(b)),
  ];
  await eventually(listed).toEqual(['mine', 'theirs', './lint.sh', 'hooks_off']);
});
