// Runs the daemon from login on, for a machine with no desktop app.
import { execFile } from 'node:child_process';
import path from 'node:path';
import { AGENTS } from '../agents/registry.ts';
import { promisify } from 'node:util';
import { UserError } from '../../src-shared/errors.ts';
import { readText } from './files.ts';
import { launcherOf, type SetupHost } from './host.ts';
import { type Plan, planOfFile } from './plan.ts';

export const SERVICE = { agent: 'service', name: 'The background service' };
const MARK = 'Written by ember-agent init';
const UNIT = 'ember-agent.service';
const LABEL = 'dev.ember.agent-monitor.daemon';
/** A service has none of the shell's variables, and these say where the data and the transcripts are. */
const FOLDER_VARIABLES = ['EMBER_HOME', ...AGENTS.flatMap(({ folderVariable }) => folderVariable ?? [])];
const PATIENCE_MS = 15_000;

type Variables = [name: string, value: string][];

interface ServiceManager {
  file: string;
  text(command: string[], variables: Variables): string;
  start: string[][];
  stop: string[][];
}

function systemd({ home, env }: SetupHost): ServiceManager {
  const quoted = (word: string): string => JSON.stringify(word).replaceAll('%', '%%');
  const argument = (word: string, at: number): string => quoted(at > 0 ? word.split('$').join('$$') : word);
  const systemctl = (...words: string[]): string[] => ['systemctl', '--user', ...words];
  return {
    file: path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'systemd/user', UNIT),
    text: (command, variables) => `# ${MARK}
[Unit]
Description=Ember Agent Monitor

[Service]
ExecStart=${command.map(argument).join(' ')}
${variables.map((pair) => `Environment=${quoted(pair.join('='))}\n`).join('')}Restart=on-failure
# Its settings are broken, or another Ember is running.
RestartPreventExitStatus=2

[Install]
WantedBy=default.target
`,
    start: [systemctl('enable', UNIT), systemctl('restart', UNIT)],
    stop: [systemctl('stop', UNIT), systemctl('disable', UNIT)],
  };
}

function launchd({ home }: SetupHost): ServiceManager {
  const file = path.join(home, 'Library/LaunchAgents', `${LABEL}.plist`);
  const string = (text: string): string =>
    `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</string>`;
  return {
    file,
    text: (command, variables) => `<?xml version="1.0" encoding="UTF-8"?>
<!-- ${MARK} -->
<plist version="1.0"><dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key><array>${command.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${variables.map(([name, value]) => `<key>${name}</key>${string(value)}`).join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>60</integer>
</dict></plist>
`,
    start: [['launchctl', 'load', '-w', file]],
    stop: [['launchctl', 'remove', LABEL]],
  };
}

const managerOf = (host: SetupHost, platform: string): ServiceManager =>
  (platform === 'darwin' ? launchd : systemd)(host);

export const folderVariablesOf = ({ env }: SetupHost): Variables =>
  FOLDER_VARIABLES.flatMap((name): Variables => (env[name] ? [[name, path.resolve(env[name])]] : []));

export function planService(host: SetupHost, platform: string = process.platform): Plan {
  if (platform === 'win32') throw new UserError('Windows has no such service: use "Start at login" in the app');
  const manager = managerOf(host, platform);
  const before = readText(manager.file);
  if (before !== null && !before.includes(MARK))
    throw new UserError(`${manager.file} is not Ember's own, and was left as it is`);
  const text = manager.text([...launcherOf(host), 'daemon'], folderVariablesOf(host));
  return { ...planOfFile(SERVICE, manager.file, before, text), launches: host };
}

/** Empty when there is no service of ours. */
export function planServiceRemoval(host: SetupHost, platform: string = process.platform): Plan[] {
  const { file } = managerOf(host, platform);
  const before = readText(file);
  return before?.includes(MARK) ? [planOfFile(SERVICE, file, before, null)] : [];
}

export const hasServiceWithoutLauncher = (host: SetupHost): boolean =>
  planServiceRemoval(host).some(({ writes }) => writes[0]?.before?.includes('ember-agent.cjs'));

/** Resolves with the commands that are left for the user to run, if the service manager would not. */
export async function tellServiceManager(host: SetupHost, what: 'start' | 'stop'): Promise<string | undefined> {
  const commands = managerOf(host, process.platform)[what];
  try {
    for (const [program = '', ...args] of commands)
      await promisify(execFile)(program, args, { env: host.env, timeout: PATIENCE_MS });
    return undefined;
  } catch {
    return commands.map((words) => words.join(' ')).join(' && ');
  }
}
