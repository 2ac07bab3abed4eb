import * as z from 'zod';
import { storageLocation } from './storage.ts';

const hostName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^(?:\*?\.)?[a-z\d_-]+(?:\.[a-z\d_-]+)*$/, 'expected a host name such as example.com, with no scheme or path')
  .transform((host) => host.replace(/^\*?\./, ''));

const storagePrefix = z
  .string()
  .trim()
  .regex(/^[a-z][a-z\d+]*:\/\/[^/\s]+/i, 'expected a bucket address such as s3://bucket/folder')
  .transform((prefix) => storageLocation(prefix) ?? prefix)
  .transform((prefix) => prefix.replace(/\/\*{0,2}$/, ''));

export const DROP_KINDS = ['request_catcher', 'paste', 'file_drop', 'tunnel'] as const;
export type DropKind = (typeof DROP_KINDS)[number];

export const egressTablesShape = {
  trusted_hosts: z.array(hostName),
  storage_prefixes: z.array(storagePrefix),
  well_known_hosts: z.array(hostName),
  drop_services: z.partialRecord(z.enum(DROP_KINDS), z.array(hostName)),
  token_issuers: z.record(z.string(), z.strictObject({ marks: z.array(z.string()), hosts: z.array(hostName) })),
  harmless_output: z.array(z.string()),
  opaque_parameters: z.array(z.string().toLowerCase()),
};

export type EgressTables = z.infer<z.ZodObject<typeof egressTablesShape>>;

export const compileEgressTables = (parsed: EgressTables): EgressTables => parsed;

/** A listed name covers its subdomains. */
export const isAmong = (host: string, names: readonly string[] = []): boolean =>
  names.some((name) => host === name || host.endsWith(`.${name}`));
