// Makes the unpacked app in release/. Arguments go to electron-builder in place of --dir, such as `--linux deb`.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { ELECTRON, TEST_ELECTRON } from './installed-electron.ts';

const args = process.argv.length > 2 ? process.argv.slice(2) : ['--dir'];
if (ELECTRON === TEST_ELECTRON) {
  const folder = path.dirname(TEST_ELECTRON);
  const version = readFileSync(path.join(folder, 'version'), 'utf8').trim().replace(/^v/, '');
  console.error(
    `Packaging with the tests' Electron ${version}: do not ship this. "npx electron -v" downloads the real one.`,
  );
  args.push(`-c.electronDist=${folder}`, `-c.electronVersion=${version}`);
}
const builder = fileURLToPath(import.meta.resolve('electron-builder/cli.js'));
const { status } = spawnSync(process.execPath, [builder, ...args], {
  cwd: path.dirname(import.meta.dirname),
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
