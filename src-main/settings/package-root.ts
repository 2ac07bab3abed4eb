import { findPackageJSON } from 'node:module';
import path from 'node:path';

const manifest = findPackageJSON('./', import.meta.url);
if (!manifest) throw new Error('Ember is not inside its package');

/** The folder that holds `rules/`, `assets/` and `dist/`, from the source and from a bundle alike. */
export const PACKAGE_ROOT = path.dirname(manifest);
