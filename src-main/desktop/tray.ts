import { app, Menu, type MenuItemConstructorOptions, Tray } from 'electron';
import type { Mode } from '../../src-shared/config.ts';
import { messageOf } from '../../src-shared/errors.ts';
import type { FindingRow } from '../../src-shared/findings.ts';
import type { MonitorApi, Status } from '../../src-shared/monitor-api.ts';
import { alertLabel, menuLabel } from './alert-text.ts';
import { trayIcon } from './assets.ts';
import type { MainWindow } from './window.ts';

const LATEST_ALERTS = 5;
// A daemon that dies sends no change.
const RECHECK_MS = 5000;

const MODE_MEANINGS: Record<Mode, string> = {
  observe: 'nothing is stopped',
  warn: 'dangerous calls are stopped',
  block: 'dangerous calls are stopped',
};

interface Snapshot {
  watching: boolean;
  headline: string;
  problems: string[];
  alerts: FindingRow[];
}

const headlineOf = ({ demo, mode }: Status): string =>
  `${demo ? 'Showing the demo' : 'Watching'} in ${mode} mode: ${MODE_MEANINGS[mode]}`;

async function takeSnapshot(api: MonitorApi): Promise<Snapshot> {
  try {
    const status = await api.call('status', {});
    const alerts = await api.call('findings', { alerts_only: true, limit: LATEST_ALERTS });
    return { watching: true, headline: headlineOf(status), problems: status.problems, alerts };
  } catch (error) {
    return { watching: false, headline: 'Not watching', problems: [messageOf(error)], alerts: [] };
  }
}

function menuOf({ headline, problems, alerts }: Snapshot, window: MainWindow): Menu {
  const note = (text: string): MenuItemConstructorOptions => ({ label: menuLabel(text), enabled: false });
  const alertItems = alerts.map((alert) => ({
    label: alertLabel(alert),
    click: () => window.showFinding(alert.finding_id),
  }));
  return Menu.buildFromTemplate([
    ...[headline, ...problems].map(note),
    { type: 'separator' },
    ...(alertItems.length > 0 ? alertItems : [note('No alerts')]),
    { type: 'separator' },
    { label: 'Open Ember', click: () => window.show() },
    { label: 'Quit', click: () => app.quit() },
  ]);
}

/** The tray icon and its menu. It shows an alert from the moment one is raised until the window is next focused. */
export function showTray(api: MonitorApi, window: MainWindow): void {
  const tray = new Tray(trayIcon('watching'));
  let unseenAlert = false;
  let shown = '';
  let newestRefresh = 0;

  async function refresh(): Promise<void> {
    const thisRefresh = ++newestRefresh;
    const snapshot = await takeSnapshot(api);
    if (thisRefresh !== newestRefresh || tray.isDestroyed()) return;
    // The alerts of a demo that has ended are gone.
    if (snapshot.watching && snapshot.alerts.length === 0) unseenAlert = false;
    const showing = JSON.stringify([snapshot, unseenAlert]);
    // Replacing the menu closes it under the user's pointer.
    if (showing === shown) return;
    shown = showing;
    tray.setImage(trayIcon(!snapshot.watching ? 'stopped' : unseenAlert ? 'alert' : 'watching'));
    tray.setToolTip(`${app.name}\n${snapshot.headline}`);
    tray.setContextMenu(menuOf(snapshot, window));
  }

  api.subscribe((change) => {
    if (change.type === 'alert') unseenAlert = true;
    if (change.type !== 'sessions') void refresh();
  });
  window.onFocus(() => {
    unseenAlert = false;
    void refresh();
  });
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => window.show());
  setInterval(() => void refresh(), RECHECK_MS);
  void refresh();
}
