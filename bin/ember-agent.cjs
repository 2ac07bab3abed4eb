#!/usr/bin/env node
// CommonJS and plain syntax, so that an old Node gets as far as saying that it is too old.
const { existsSync, realpathSync } = require('fs');
const path = require('path');
const { pathToFileURL } = require('url');

const root = path.dirname(__dirname);
const needed = require('../package.json').engines.node.replace('>=', '');
const isHook = process.argv[2] === 'hook' && !process.argv.some((arg) => arg === '--help' || arg === '-h');
const bundle = path.join(root, 'dist', isHook ? 'hook.cjs' : 'cli.js');

function refuse(reason) {
  console.error(`ember-agent: ${reason}`);
  // An agent takes a hook's 2 for a denial.
  process.exitCode = isHook ? 1 : 2;
}

// Not localeCompare: loading a collator would slow every hook down.
function rankOf(version) {
  const [major, minor = 0] = version.split('.').map(Number);
  return major * 1000 + minor;
}

// The `node` package, wherever npm has put it.
function installedNode() {
  const program = process.platform === 'win32' ? 'node.exe' : 'node';
  return module.paths.map((folder) => path.join(folder, 'node', 'bin', program)).find((file) => existsSync(file));
}

function rerunUnder(node) {
  const speaksForAgent = isHook || process.argv[2] === 'mcp-proxy';
  const env = speaksForAgent ? { ...process.env, EMBER_CALLER_PID: String(process.ppid) } : process.env;
  const child = require('child_process').spawn(node, [__filename, ...process.argv.slice(2)], { stdio: 'inherit', env });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];
  const forward = (signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  child.on('error', (error) => refuse(`cannot run ${node}: ${error.message}`));
  child.on('exit', (code, endedBy) => {
    for (const signal of signals) process.off(signal, forward);
    process.exitCode = code === null ? 1 : code;
    if (endedBy) process.kill(process.pid, endedBy);
  });
}

if (!existsSync(bundle)) {
  refuse('this checkout is not built yet. Run "npm run build".');
} else if (rankOf(process.versions.node) >= rankOf(needed)) {
  if (isHook) require(bundle);
  else void import(pathToFileURL(bundle).href);
} else if (installedNode() && realpathSync(installedNode()) !== process.execPath) {
  rerunUnder(installedNode());
} else {
  refuse(`Node ${needed} or newer is needed, and this is Node ${process.versions.node}.`);
}
