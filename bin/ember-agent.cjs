#!/usr/bin/env node
// CommonJS and plain syntax, so that an old Node gets as far as saying that it is too old.
const { spawn } = require('child_process');
const { existsSync } = require('fs');
const path = require('path');
const { pathToFileURL } = require('url');

const root = path.dirname(__dirname);
const needed = require('../package.json').engines.node.replace('>=', '');
const bundle = path.join(root, 'dist', 'cli.js');
const checkoutNode = path.join(root, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node');

function refuse(reason) {
  console.error(`ember-agent: ${reason}`);
  process.exitCode = 2;
}

function rerunUnder(node) {
  const child = spawn(node, [__filename, ...process.argv.slice(2)], { stdio: 'inherit' });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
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
} else if (process.versions.node.localeCompare(needed, 'en', { numeric: true }) >= 0) {
  void import(pathToFileURL(bundle).href);
} else if (existsSync(checkoutNode) && checkoutNode !== process.execPath) {
  rerunUnder(checkoutNode);
} else {
  refuse(`Node ${needed} or newer is needed, and this is Node ${process.versions.node}.`);
}
