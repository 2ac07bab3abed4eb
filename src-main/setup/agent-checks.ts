import { exec } from 'node:child_process';
import { existsSync } from 'node:fs';
import { wrappedCommandOf } from '../agents/mcp-wrapper.ts';
import { findOurHooks, type HookWiring, type PlacedHook, type NamedWiring } from '../agents/wiring.ts';
import { fault, note, type Outcome, ok } from './checks.ts';
import { isSame } from './formats.ts';
import { HOOK_FAILED, hookCommand, type SetupHost, surroundingsOf } from './host.ts';
import { localServersOf } from './mcp-servers.ts';
import { proxyDependents } from './proxy-dependents.ts';
import { proxyUrlOf } from './proxy-setting.ts';

const HOOK_PATIENCE_MS = 15_000;
/** An event that no agent has: it travels the whole way, and leaves nothing in the log. */
const PROBE = JSON.stringify({ hook_event_name: 'EmberDoctor', session_id: 'doctor', conversation_id: 'doctor' });

/** Why the command does not answer, if it does not. */
function hookFailure(command: string, { env }: SetupHost): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = exec(command, { env, timeout: HOOK_PATIENCE_MS }, (error, stdout, stderr) => {
      if (stdout.includes(HOOK_FAILED)) return resolve(stderr.trim() || 'the launcher fails');
      resolve(error ? stderr.trim() || (error.killed ? 'no answer in time' : `exit code ${error.code}`) : undefined);
    });
    // A command that fails early closes its input, and its exit code says why.
    child.stdin?.on('error', () => {}).end(PROBE);
  });
}

async function checkHooks(host: SetupHost, id: string, hooks: HookWiring, ours: PlacedHook[]): Promise<Outcome[]> {
  const at = surroundingsOf(host);
  const again = `Run "ember-agent init ${id}".`;
  const found: Outcome[] = [];
  const missing = hooks.events.filter((event) => !ours.some((hook) => hook.event === event));
  if (missing.length > 0) found.push(fault(`${hooks.file(at)} has no hook for ${missing.join(', ')}.`, again));
  const unset = hooks.enable?.(at, ours).find(({ file, keys, value }) => !isSame(at.read(file, ...keys), value));
  if (unset) found.push(fault(`The hooks will be skipped: ${unset.file} lacks the right ${unset.keys.at(-1)}.`, again));
  for (const command of new Set(ours.map((hook) => hook.command))) {
    const failure = await hookFailure(command, host);
    if (failure) found.push(fault(`The hook command fails, so calls run unjudged: ${failure}`, again));
    else if (command !== hookCommand(host, id)) {
      found.push(note(`The hooks use another Node, copy of Ember or data folder: ${command}`, again));
    }
  }
  return found.length > 0 ? found : [ok('Connected by hooks, and the hook command answers.')];
}

/** A wrapper whose program has moved keeps its server from starting at all. */
export function checkWrappers(host: SetupHost, wiring: NamedWiring): Outcome[] {
  const wrapped = localServersOf(wiring, surroundingsOf(host)).filter(({ words }) => wrappedCommandOf(words));
  const broken = wrapped.filter(({ words }) => words[1] !== '-c' && !words.slice(0, 2).every(existsSync));
  if (broken.length === 0) return wrapped.length > 0 ? [ok(`MCP servers behind the proxy: ${wrapped.length}.`)] : [];
  const detail = `These MCP servers cannot start, because Ember has moved: ${broken.map(({ name }) => name).join(', ')}.`;
  return [fault(detail, `Run "ember-agent init ${wiring.id} --mcp".`)];
}

/** `port` is where the proxy listens, or would. */
export async function checkAgent(
  host: SetupHost,
  { id, hooks, obstacles }: NamedWiring,
  workspace: string,
  { running, port }: { running: boolean; port: number | undefined },
): Promise<Outcome[]> {
  const at = surroundingsOf(host);
  const ours = hooks ? findOurHooks(at.read(hooks.file(at)), id) : [];
  const dependent = proxyDependents(host).find(({ agent }) => agent === id);
  if (ours.length === 0 && !dependent) {
    return [note('Installed, but not connected.', `Run "ember-agent init ${id}${hooks ? '' : ' --proxy'}".`)];
  }
  const found = hooks && ours.length > 0 ? await checkHooks(host, id, hooks, ours) : [];
  if (dependent && port !== undefined && dependent.port !== port) {
    const detail = `It cannot reach a model: ${dependent.file} names port ${dependent.port}, and the proxy's is ${port}.`;
    found.push(fault(detail, `Run the monitor on port ${dependent.port}, or "ember-agent init ${id} --proxy" again.`));
  } else if (dependent && !running) {
    const detail = `It cannot reach a model: ${dependent.file} points it at the proxy, and Ember is not running.`;
    found.push(fault(detail, `Start the app or "ember-agent daemon", or run "ember-agent uninstall ${id}".`));
  } else if (dependent) found.push(ok('Its requests go through the proxy.'));
  const inTheWay = obstacles?.(at, workspace, ours, dependent && proxyUrlOf(dependent.port)) ?? [];
  return [...found, ...inTheWay.map(({ problem, fix }) => fault(problem, fix))];
}
