import path from 'node:path';
import { type BuildOptions, build as bundle } from 'esbuild';
import { build as buildPage } from 'vite';

const root = path.dirname(import.meta.dirname);

const common: BuildOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node24',
  external: ['electron', 'better-sqlite3'],
  // Its CommonJS build loads its parts in a way that cannot be bundled.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  logLevel: 'warning',
};

await bundle({
  ...common,
  entryPoints: {
    cli: 'src-main/cli/main.ts',
    desktop: 'src-main/desktop/main.ts',
    'drift-worker': 'src-main/control/drift-worker.ts',
    'lone-hook': 'src-main/lone-hook.ts',
    'what-if-worker': 'src-main/what-if/what-if-worker.ts',
  },
  outdir: 'dist',
  format: 'esm',
  // Bundled CommonJS packages, such as undici, still call require() for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});

// A hook runs before every tool call. CommonJS starts faster, and the engine stays out until it is needed.
await bundle({
  ...common,
  entryPoints: ['src-main/cli/hook-main.ts'],
  outfile: 'dist/hook.cjs',
  format: 'cjs',
  plugins: [
    {
      name: 'engine-on-demand',
      setup: (build) =>
        build.onResolve({ filter: /\/lone-hook\.ts$/ }, () => ({ path: './lone-hook.js', external: true })),
    },
  ],
});

// A sandboxed preload cannot be an ES module.
await bundle({ ...common, entryPoints: ['src-main/desktop/preload.ts'], outfile: 'dist/preload.cjs', format: 'cjs' });

await buildPage({
  root: path.join(root, 'src-renderer'),
  configFile: path.join(root, 'src-renderer/vite.config.ts'),
  logLevel: 'warn',
});
