import path from 'node:path';
import { PACKAGE_ROOT } from '../settings/package-root.ts';

export type TrayState = 'watching' | 'degraded' | 'alert' | 'waiting' | 'stopped';

export const APP_ICON = path.join(PACKAGE_ROOT, 'assets', 'icon.png');

export const trayIcon = (state: TrayState): string => path.join(PACKAGE_ROOT, 'assets', `tray-${state}.png`);
