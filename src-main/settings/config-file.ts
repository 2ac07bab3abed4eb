import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parseDocument } from 'yaml';
import { type Config, configSchema } from '../../src-shared/config.ts';
import { type Rulebook, type RuleFile, ruleFileSchema } from '../engine/rules/rulebook.ts';
import { OWNER_ONLY_FILE } from './data-dir.ts';
import { loadRulebook, readRuleFolder, userRulesDirOf } from './rule-files.ts';
import { readYamlFile } from './yaml-file.ts';

/** Any section of a rule file may stand in the configuration too. */
const fileSchema = configSchema.extend(ruleFileSchema.shape);

export const configFileOf = (dataDir: string): string => path.join(dataDir, 'config.yaml');

export function loadConfig(dataDir: string): Config & RuleFile {
  const file = configFileOf(dataDir);
  return existsSync(file) ? readYamlFile(file, fileSchema) : fileSchema.parse({});
}

export function updateConfig(dataDir: string, change: Partial<Config>): void {
  // A file that is broken is reported, not overwritten.
  loadConfig(dataDir);
  const named = configFileOf(dataDir);
  const file = existsSync(named) ? realpathSync(named) : named;
  const document = parseDocument(existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '');
  for (const [key, value] of Object.entries(change)) if (value !== undefined) document.set(key, value);
  writeFileSync(`${file}.new`, String(document), { mode: OWNER_ONLY_FILE });
  renameSync(`${file}.new`, file);
}

/** Wherever the data folder is, it is the monitor's own. */
export const ownFilesRule = (dataDir: string): RuleFile => ({
  path_classes: {
    monitor_files: { sensitive: false, personal: false, globs: [`${dataDir.replaceAll('\\', '/')}/**`], except: [] },
  },
});

export const loadUserRulebook = (dataDir: string, config: RuleFile, ...more: RuleFile[]): Rulebook =>
  loadRulebook({ added: [ownFilesRule(dataDir), config, ...readRuleFolder(userRulesDirOf(dataDir)), ...more] });
