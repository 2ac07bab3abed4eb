import { realpathSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import path from 'node:path';

const manifest = findPackageJSON('./', import.meta.url);
if (!manifest) throw new Error('Ember is not inside its package');

/**
 * The folder that holds `rules/`, `assets/` and `dist/`, from the source and from a bundle alike. On Windows the
 * manifest's path starts with `\\?\`, and Node cannot start a script that is named so.
 */
export const PACKAGE_ROOT = path.dirname(realpathSync.native(manifest));
