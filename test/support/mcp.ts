import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { onTestFinished } from 'vitest';
import { BIN } from './cli.ts';

/** The command that starts one of the reference servers. */
export const referenceServer = (name, ...args) => [
  process.execPath,
  path.join(import.meta.dirname, `../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
  ...args,
];

export const ember = (...args) => [process.execPath, BIN, ...args];

/** The official client, on a server in a throwaway home. */
export async function connectTo([command, ...args], home, client = new Client({ name: 'test', version: '1' })) {
  const env = { HOME: home, PATH: '/usr/bin:/bin' };
  await client.connect(new StdioClientTransport({ command, args, env, cwd: home, stderr: 'ignore' }));
  onTestFinished(() => client.close());
  return client;
}
