import path from 'node:path';
import { app, BrowserWindow, ipcMain, nativeTheme } from 'electron';
import type { Reply } from '../../src-shared/desktop-bridge.ts';
import { PARAMS } from '../../src-shared/monitor-api.ts';
import { dispatch } from '../control/dispatch.ts';
import { PACKAGE_ROOT } from '../settings/package-root.ts';
import { APP_ICON } from './assets.ts';
import type { Attendance } from './attendance.ts';
import { CHANNELS } from './channels.ts';
import { PAGE_URL, serveWindowPage } from './confinement.ts';
import type { Monitors } from './monitors.ts';

export interface MainWindow {
  show(): void;
  showFinding(findingId: string): void;
  /** One of the user's own, so it ends the demo. */
  showSnapshot(snapshotId: string): void;
}

/** The one window. Closing hides it, and the monitor goes on. */
export function openMainWindow(
  { shown: api, own }: Monitors,
  { hidden, attendance }: { hidden: boolean; attendance: Attendance },
): MainWindow {
  serveWindowPage();
  const window = new BrowserWindow({
    title: app.name,
    show: !hidden,
    // Otherwise a page that was never shown counts as visible, and calls would wait for nobody.
    paintWhenInitiallyHidden: false,
    icon: APP_ICON,
    width: 1240,
    height: 780,
    minWidth: 900,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#171513' : '#faf8f5',
    webPreferences: {
      preload: path.join(PACKAGE_ROOT, 'dist', 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  const { webContents } = window;
  const send = (channel: string, message: unknown): void => {
    if (!window.isDestroyed()) webContents.send(channel, message);
  };

  ipcMain.handle(CHANNELS.invoke, async ({ senderFrame }, method: unknown, params: unknown): Promise<Reply> => {
    const fromOurPage = senderFrame === webContents.mainFrame && senderFrame.url.startsWith(PAGE_URL);
    if (!fromOurPage) return { error: 'Refused: the sender is not the main window.' };
    // The page cannot tell that the screen is locked, so its attendance goes through the desktop's.
    const lease = method === 'attend' ? PARAMS.attend.safeParse(params).data : undefined;
    if (!lease) return dispatch(api, method, params);
    await attendance.setWindowLease(window.isVisible() ? lease.seconds : 0);
    return { result: null };
  });
  window.on('hide', () => void attendance.setWindowLease(0));
  api.subscribe((change) => send(CHANNELS.change, change));

  const hideInstead = (event: Electron.Event): void => {
    event.preventDefault();
    window.hide();
  };
  window.on('close', hideInstead);
  // Otherwise hiding would cancel the quit, and hold up a shutdown.
  app.on('before-quit', () => window.off('close', hideInstead));

  function show(): void {
    if (window.isDestroyed()) return;
    if (webContents.isCrashed()) webContents.reload();
    if (window.isMinimized()) window.restore();
    window.show();
  }

  // It rejects when the user quits while the page is loading.
  const loaded = window.loadURL(PAGE_URL).catch(() => {});

  /** One of the user's own findings cannot be opened while the demo is shown. */
  async function leaveDemoFor(finding_id: string): Promise<void> {
    if (!(await api.call('status', {})).demo) return;
    await own.call('finding', { finding_id });
    await api.call('endDemo', {});
  }

  return {
    show,
    showFinding(findingId) {
      show();
      void Promise.allSettled([loaded, leaveDemoFor(findingId)]).then(() => send(CHANNELS.openFinding, findingId));
    },
    showSnapshot(snapshotId) {
      show();
      void Promise.allSettled([loaded, api.call('endDemo', {})]).then(() => send(CHANNELS.openSnapshot, snapshotId));
    },
  };
}
