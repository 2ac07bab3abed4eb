import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { app, dialog, Menu } from 'electron';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { attachOrHost, type ShownMonitor } from '../host/attach-or-host.ts';
import { hostOptions } from '../cli/host.ts';
import { type MonitorFlags, withMonitorFlags } from '../cli/options.ts';
import { printProblem } from '../cli/output.ts';
import { connectToMonitor } from '../control/client.ts';
import { prepareDataDir } from '../settings/data-dir.ts';
import { type CarriedCli, cliIn, lastingCopyOf } from '../setup/carried-cli.ts';
import { allowNextStart, noteQuitIfKeptStarted } from '../setup/keep-started.ts';
import { renewLauncher } from '../setup/launcher.ts';
import { findNode } from '../setup/find-node.ts';
import { strandedWarning } from '../setup/proxy-dependents.ts';
import { attendWhilePresent } from './attendance.ts';
import { confineChromium } from './confinement.ts';
import { followStartAtLogin, HIDDEN_FLAG, startsHidden } from './login.ts';
import { notifyOfLosses } from './loss-notifications.ts';
import { notifyOfAlerts, notifyOfLogFaults, notifyOfNoSandbox, notifyOfQuitting } from './notifications.ts';
import { showTray } from './tray.ts';
import { openMainWindow } from './window.ts';

const COULD_NOT_START = 2;
const QUIT_DEADLINE_MS = 3000;
const UNSANDBOXED =
  "Ember's window is running without Chromium's sandbox. The .deb can keep it on, for a user other than root.";

function carriedCli(dataDir: string): (() => Promise<CarriedCli>) | undefined {
  if (!app.isPackaged) return undefined;
  const root = path.join(process.resourcesPath, 'cli');
  // At once, so that the hooks of an earlier version are brought up to date.
  const cli = process.env.APPIMAGE ? lastingCopyOf(root, dataDir) : Promise.resolve(cliIn(root));
  cli.catch((error: unknown) => printProblem(messageOf(error)));
  return () => cli;
}

/** The daemon's flags, picked out from among Chromium's switches. */
function monitorFlags(): MonitorFlags {
  return withMonitorFlags(new Command('ember-agent'))
    .allowUnknownOption()
    .allowExcessArguments()
    .configureOutput({
      outputError(text) {
        throw new UserError(text.replace(/^error: /, ''));
      },
    })
    .parse()
    .opts();
}

function closeBeforeExit(monitor: ShownMonitor): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    if (monitor.isHosted) noteQuitIfKeptStarted(hostOptions().dataDir);
    const warning = monitor.isHosted && strandedWarning(hostOptions());
    if (warning) {
      printProblem(warning);
      notifyOfQuitting(warning);
    }
    const closed = monitor.close().catch((error: unknown) => printProblem(messageOf(error)));
    void Promise.race([closed, sleep(QUIT_DEADLINE_MS)]).then(() => app.exit());
  });
}

async function start(): Promise<void> {
  confineChromium();
  const options = hostOptions();
  prepareDataDir(options.dataDir);
  // Electron's single-instance lock lies in this folder, which makes it one app for each data folder.
  app.setPath('userData', path.join(options.dataDir, 'desktop'));
  if (!app.requestSingleInstanceLock()) {
    printProblem('the app is already running: showing its window');
    return app.quit();
  }
  const flags = monitorFlags();
  // macOS needs its standard menu for Cmd+Q and Cmd+C.
  if (process.platform !== 'darwin') Menu.setApplicationMenu(null);
  // Electron's default is a modal dialog, which would freeze the proxy, and every agent behind it, until dismissed.
  process.on('uncaughtException', (error) => printProblem(messageOf(error)));

  await app.whenReady();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => app.quit());
  const cli = carriedCli(options.dataDir);
  const monitor = await attachOrHost({ ...options, ...flags, cli });
  // Electron cannot run a hook. Where there is no Node that can, the launcher stays as it is.
  (cli?.() ?? findNode(options.env).then((node) => ({ node }))).then(
    (runtime) => renewLauncher({ ...options, ...runtime }),
    () => {},
  );
  // An AppImage's own launcher adds the switch, without a word, where user namespaces are restricted.
  if (app.isPackaged && app.commandLine.hasSwitch('no-sandbox')) {
    printProblem(UNSANDBOXED);
    notifyOfNoSandbox(UNSANDBOXED);
  }
  allowNextStart(options.dataDir);
  closeBeforeExit(monitor);

  // The control socket leads past the demo, to the user's own monitor.
  const monitors = { shown: monitor.api, own: (await connectToMonitor(options.dataDir)) ?? monitor.api };
  const window = openMainWindow(monitors, { hidden: startsHidden(), attendance: attendWhilePresent(monitors.own) });
  showTray(monitors, window, followStartAtLogin(monitors.own, options));
  notifyOfAlerts(monitors, (findingId) => window.showFinding(findingId));
  notifyOfLosses(monitors.own, (snapshotId) => window.showSnapshot(snapshotId));
  notifyOfLogFaults(monitors.own);
  // On a desktop with no tray, launching again is the only way back to a hidden window.
  app.on('second-instance', (_event, argv) => {
    if (!argv.includes(HIDDEN_FLAG)) window.show();
  });
  app.on('activate', () => window.show());
}

async function reportFailure(error: unknown): Promise<void> {
  printProblem(messageOf(error));
  await app.whenReady();
  // Whoever starts Ember while the dialog is open may have mended the fault.
  app.releaseSingleInstanceLock();
  // With nothing else on the event loop, Electron can take half a minute to notice that the dialog was answered.
  setInterval(() => {}, 200);
  await dialog.showMessageBox({
    type: 'error',
    title: app.name,
    message: 'Ember could not start, and is not watching.',
    detail: inertLine(messageOf(error), 600),
  });
  app.exit(COULD_NOT_START);
}

// Not awaited: Electron becomes ready only after this module has finished loading.
void start().catch(reportFailure);
