import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../src-shared/errors.ts';
import { PACKAGE_ROOT } from '../settings/package-root.ts';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

// The page shows attackers' text, so it may run and load nothing but its own files.
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export interface PageFile {
  body: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

/** The built renderer by URL path. Read once, so that no request ever names a file on disk. */
export function loadPageFiles(): Map<string, PageFile> {
  const root = path.join(PACKAGE_ROOT, 'dist/renderer');
  if (!existsSync(path.join(root, 'index.html')))
    throw new UserError('The page is not built yet. Run "npm run build".');
  const files = new Map<string, PageFile>();
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = path.join(entry.parentPath, entry.name);
    const name = path.relative(root, file).replaceAll(path.sep, '/');
    files.set(name === 'index.html' ? '/' : `/${name}`, {
      body: readFileSync(file),
      headers: {
        'content-type': CONTENT_TYPES[path.extname(name)] ?? 'application/octet-stream',
        'content-security-policy': POLICY,
        'cross-origin-opener-policy': 'same-origin',
        'cross-origin-resource-policy': 'same-origin',
        'x-content-type-options': 'nosniff',
        'referrer-policy': 'no-referrer',
        'cache-control': 'no-store',
      },
    });
  }
  return files;
}
