import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { beforeEach } from 'vitest';

const PROGRAMS = ['Xvfb', 'dbus-daemon', 'dbus-monitor', 'openbox', 'trayer', 'dunst', 'dunstctl', 'xdotool'];
const cache = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'ember-agent-monitor');

/** npm's own Electron once it has been downloaded, or else the one of scripts/install-test-desktop.sh. */
export const ELECTRON = [
  path.join(import.meta.dirname, '../../node_modules/electron/dist'),
  path.join(cache, 'electron'),
]
  .map((dir) => path.join(dir, 'electron'))
  .find((file) => existsSync(file));

export const CHROMIUM = '/usr/bin/chromium';

const absent = (programs) => programs.filter((name) => !existsSync(`/usr/bin/${name}`));

function skipWithout(missing) {
  beforeEach(({ skip, task }) => {
    if (missing.length === 0) return;
    const reason = `it needs ${missing.join(', ')}. On Debian, scripts/install-test-desktop.sh installs them.`;
    if (process.env.CI === 'true') throw new Error(`This test may not be skipped in CI: ${reason}`);
    console.warn(`Skipped "${task.name}": ${reason}`);
    skip(reason);
  });
}

export const needsDesktop = () => skipWithout([...absent(PROGRAMS), ...(ELECTRON ? [] : ['Electron'])]);

export const needsBrowser = () => skipWithout(absent([path.basename(CHROMIUM)]));
