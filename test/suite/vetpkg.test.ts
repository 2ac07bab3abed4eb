import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { StepClient } from '../../src-main/host/step-client.ts';
import { parseFindings } from '../../src-main/suite/vetpkg-format.ts';
import { startTestMonitor } from '../support/monitor.ts';

const FINDINGS = [
  { package: 'left-padd', version: '1.0.1', ecosystem: 'npm', verdict: 'block', reason: 'steals tokens' },
  { package: 'notes-mcp', verdict: 'malicious' },
  { package: '@example/files-mcp', verdict: 'allow' },
];
const linesOf = (findings) => findings.map((each) => JSON.stringify(each)).join('\n');

async function start(findings?) {
  const monitor = await startTestMonitor();
  function write(name, content) {
    mkdirSync(path.dirname(path.join(monitor.home, name)), { recursive: true });
    writeFileSync(path.join(monitor.home, name), content);
  }
  const save = (content) => write('.ember/vetpkg/findings.jsonl', content);
  if (findings) save(findings);
  const client = new StepClient({ ...monitor, onProblem: console.error });
  /** The findings of a fresh session that takes these steps. */
  async function take(...steps) {
    const session = { id: crypto.randomUUID(), cwd: monitor.workspace };
    for (const step of steps) await client.report({ session, observer: 'mcp', step });
    return monitor.api.call('findings', { session_id: session.id });
  }
  const rulesOf = async (...steps) => (await take(...steps)).map(({ rule_id }) => rule_id);
  return { ...monitor, write, save, take, rulesOf };
}
const shell = (command) => ({ kind: 'call', call_id: command, tool: 'Bash', input: { command } });
const server = (command) => ({ kind: 'server', server: 'work', command });

describe('the format', () => {
  it.each([
    [{ package: 'a@1.0.0', flagged: true }, true],
    [{ package: { name: 'a', version: '1.0.0' }, status: 'BLOCKED' }, true],
    [{ name: 'A', severity: 'critical' }, true],
    [{ package_name: 'a', risk_score: 85 }, true],
    [{ name: 'a', status: 'scanned', risk_score: 0.95 }, true],
    [{ name: 'a', status: 'ok', severity: 'critical' }, true],
    [{ name: 'a', score: 0.2 }, false],
    [{ name: 'a', verdict: 'allow', severity: 'high' }, false],
  ])('reads %j', (line, isFlagged) => {
    expect(parseFindings(`not json\n${JSON.stringify(line)}\n{}`).get('a')).toMatchObject([{ isFlagged }]);
  });

  it('lets a later line clear a package', () => {
    const lines = linesOf([
      { name: 'a', flagged: true },
      { name: 'a', flagged: false },
    ]);
    expect(parseFindings(lines).get('a')).toMatchObject([{ isFlagged: false }]);
  });
});

it('says nothing without vetpkg, and heeds the file once it is there', async () => {
  const { rulesOf, save } = await start();
  expect(await rulesOf(server('npx unknown-mcp'))).not.toContain('unaudited_mcp_registration');
  save(`\uFEFF${linesOf(FINDINGS).replaceAll('\n', '\r\n\r\n')}`);
  expect(await rulesOf(server('npx unknown-mcp'))).toContain('unaudited_mcp_registration');
  expect(await rulesOf(shell('npm install left-padd'))).toContain('flagged_package');
});

it('flags only the package, version and ecosystem that vetpkg named', async () => {
  const { rulesOf } = await start(linesOf(FINDINGS));
  for (const command of ['npm install left-pad', 'npm install left-padd@1.0.2', 'pip install left-padd']) {
    expect(await rulesOf(shell(command)), command).not.toContain('flagged_package');
  }
});

it('alerts on a flagged server, only notes an unaudited one, and passes an audited one', async () => {
  const { take, rulesOf, api } = await start(linesOf(FINDINGS));
  expect(await rulesOf(server('npx -y @example/files-mcp@2.0.0 .'))).toEqual([]);
  await take(server('node unknown.js'));
  await take(server('npx -y notes-mcp'));
  expect(await api.call('findings', { alerts_only: true })).toMatchObject([{ rule_id: 'flagged_package' }]);
});

it('weighs a doubtful call more in a project that has a flagged package, and an ordinary one not at all', async () => {
  const { take, write } = await start(linesOf(FINDINGS));
  const scoreOf = async (command) =>
    (await take(shell(command))).find(({ rule_id }) => rule_id === 'sensitive_zone_access')?.score ?? 0;
  const before = await scoreOf('cat ~/.aws/credentials');
  write('project/node_modules/left-padd/package.json', '{"version":"1.0.1"}');
  expect(await scoreOf('cat ~/.aws/credentials')).toBeGreaterThan(before);
  expect(await take(shell('npm test'))).toMatchObject([{ signals: [{ signal_id: 'in_project' }] }]);
});

it('names a file that it cannot read', async () => {
  const { take, api } = await start(Buffer.from(`\uFEFF${linesOf(FINDINGS)}`, 'utf16le'));
  await take(shell('npm install left-padd'));
  expect((await api.call('status', {})).problems).toEqual([expect.stringMatching(/findings.jsonl is ignored.*UTF-8/)]);
});
