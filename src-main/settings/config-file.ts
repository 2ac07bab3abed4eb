import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Config, configSchema } from '../../src-shared/config.ts';
import { readYamlFile } from './yaml-file.ts';

export const configFileOf = (dataDir: string): string => path.join(dataDir, 'config.yaml');

export function loadConfig(dataDir: string): Config {
  const file = configFileOf(dataDir);
  return existsSync(file) ? readYamlFile(file, configSchema) : configSchema.parse({});
}
