import { type Command, InvalidArgumentError } from 'commander';
import type { z } from 'zod';
import {
  configSchema,
  httpUrl,
  type Mode,
  modeSchema,
  type Paranoia,
  paranoiaSchema,
} from '../../src-shared/config.ts';

export interface ListOptions {
  json?: boolean;
  limit?: number;
}

export interface MonitorFlags {
  port?: number;
  mode?: Mode;
  paranoia?: Paranoia;
  upstream?: string;
}

export function parsedBy<T>(schema: z.ZodType<T>, expected: string): (text: string) => T {
  return (text) => {
    const parsed = schema.safeParse(/^\d+$/.test(text) ? Number(text) : text);
    if (!parsed.success) throw new InvalidArgumentError(`Expected ${expected}.`);
    return parsed.data;
  };
}

function parseLimit(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError('Expected a whole number above 0.');
  return Number(text);
}

export const withJson = (command: Command): Command => command.option('--json', 'print JSON Lines');

export const withListOptions = (command: Command): Command =>
  withJson(command).option('--limit <n>', 'print at most this many rows', parseLimit);

export const withParanoia = (command: Command): Command =>
  command.option('--paranoia <level>', '1 to 4', parsedBy(paranoiaSchema, '1, 2, 3 or 4'));

export const withMonitorFlags = (command: Command): Command =>
  withParanoia(command)
    .option('--port <port>', "the proxy's port on 127.0.0.1", parsedBy(configSchema.shape.port, 'a port number'))
    .option('--mode <mode>', 'observe, warn or block', parsedBy(modeSchema, 'observe, warn or block'))
    .option('--upstream <url>', "replaces every provider's origin", parsedBy(httpUrl, 'an http or https URL'));
