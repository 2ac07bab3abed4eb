import { existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { planInit } from '../../src-main/setup/init.ts';
import { applyPlan } from '../../src-main/setup/plan.ts';
import { planUninstall } from '../../src-main/setup/uninstall.ts';
import { tempDir } from '../support/temp.ts';

export const CLAUDE = '.claude/settings.json';
export const CODEX = '.codex/config.toml';
export const CONFIG = '.ember/agent-monitor/config.yaml';

/** It stays after `uninstall`, for the sessions that are still open. */
const isLauncher = (name) => name.includes('agent-monitor/bin/');

/** A throwaway home that holds `files`. */
export function userWith(files = {}, env = {}, home = tempDir()) {
  const host = { home, env, dataDir: path.join(env.EMBER_HOME ?? path.join(home, '.ember'), 'agent-monitor') };
  const at = (name) => path.join(home, name);
  const read = (name) => (existsSync(at(name)) ? readFileSync(at(name), 'utf8') : undefined);
  function write(name, content) {
    mkdirSync(path.dirname(at(name)), { recursive: true, mode: 0o700 });
    writeFileSync(at(name), content);
  }
  for (const [name, content] of Object.entries(files)) write(name, content);

  function apply(plans) {
    for (const plan of plans) applyPlan(host, plan);
    return plans.map(({ view }) => view);
  }
  const names = () =>
    globSync('.*/**/{*,.*}', { cwd: home }).filter((name) => statSync(at(name)).isFile() && !isLauncher(name));
  return {
    host,
    at,
    read,
    write,
    edit: (name, from, to) => write(name, read(name).replace(from, to)),
    files: () => Object.fromEntries(names().map((name) => [name, read(name)])),
    init: (choices?) => apply(planInit(host, choices)),
    uninstall: (...agents) => apply(planUninstall(host, agents)),
  };
}
