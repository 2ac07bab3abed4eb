// `npm run test:clients`: drives the real agents against a scripted model. Linux only; needs unshare, ip, git and tmux.
// The clients are installed once, in $EMBER_CLIENTS or else ~/.cache/ember-agent-monitor/clients.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import path from 'node:path';
import { setup as build } from '../support/build.ts';
import { ALL_CLIENTS } from './clients.ts';

const root = path.join(import.meta.dirname, '../..');
const clients = path.resolve(process.env.EMBER_CLIENTS || path.join(homedir(), '.cache/ember-agent-monitor/clients'));

function isInstalled([name, version]) {
  const manifest = path.join(clients, 'node_modules', name, 'package.json');
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
}

function install() {
  const missing = ALL_CLIENTS.map((client) => client.package).filter((pin) => !isInstalled(pin));
  if (missing.length === 0) return;
  mkdirSync(clients, { recursive: true });
  const manifest = path.join(clients, 'package.json');
  if (!existsSync(manifest)) writeFileSync(manifest, '{ "private": true }\n');
  const packages = missing.map((pin) => pin.join('@'));
  execFileSync('npm', ['install', '--save-exact', '--prefix', clients, ...packages], { stdio: 'inherit' });
}

/** With only a loopback interface nothing can be reached, and the end of the PID namespace ends every process in it. */
function runIsolated() {
  using home = mkdtempDisposableSync(path.join(tmpdir(), 'ember-clients-'));
  const asRoot = process.getuid() === 0 ? [] : ['--map-root-user'];
  const namespaces = [...asRoot, '--net', '--pid', '--fork', '--mount-proc', '--kill-child'];
  const vitest = ['node_modules/vitest/vitest.mjs', 'run', '--config', 'test/clients/vitest.config.ts'];
  const inside = ['sh', '-c', 'ip link set lo up && "$@"', 'sh', process.execPath, ...vitest, ...process.argv.slice(2)];
  const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', HOME: home.path, EMBER_CLIENTS: clients, NO_COLOR: '1' };
  const { status, error } = spawnSync('unshare', [...namespaces, ...inside], { cwd: root, env, stdio: 'inherit' });
  if (error) throw error;
  return status ?? 1;
}

if (process.platform !== 'linux') throw new Error('the real clients are run only in Linux namespaces');
install();
build();
process.exitCode = runIsolated();
