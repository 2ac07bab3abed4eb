import { readFileSync } from 'node:fs';
import path from 'node:path';

/** Where the running monitor listens. The file is owner-only, and is left behind if the monitor is killed. */
export interface Address {
  socket: string;
  token: string;
}

export const addressFileOf = (dataDir: string): string => path.join(dataDir, 'monitor.json');

/** The same address as options for the launcher's curl. */
export const curlFileOf = (dataDir: string): string => path.join(dataDir, 'monitor.curl');

export function readAddress(dataDir: string): Address | undefined {
  try {
    const { socket, token }: Record<string, unknown> = JSON.parse(readFileSync(addressFileOf(dataDir), 'utf8'));
    return typeof socket === 'string' && typeof token === 'string' ? { socket, token } : undefined;
  } catch {
    return undefined;
  }
}
