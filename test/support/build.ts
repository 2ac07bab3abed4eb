import { execFileSync } from 'node:child_process';
import path from 'node:path';

/** End-to-end tests run what a user runs: the bundles. */
export function setup() {
  execFileSync(process.execPath, [path.join(import.meta.dirname, '../../scripts/build.ts')], {
    stdio: 'inherit',
    // Vitest sets NODE_ENV to "test", which would bundle React's development build.
    env: { ...process.env, NODE_ENV: 'production' },
  });
}
