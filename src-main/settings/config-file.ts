import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import * as z from 'zod';
import { type Config, configSchema } from '../../src-shared/config.ts';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import type { OwnLists } from '../../src-shared/preferences.ts';
import { type Rulebook, type RuleFile, ruleFileSchema } from '../engine/rules/rulebook.ts';
import { type ConfigEdit, editedConfig } from './config-edit.ts';
import { OWNER_ONLY_FILE } from './data-dir.ts';
import { loadRulebook, readRuleFolder, userRulesDirOf } from './rule-files.ts';
import { readYamlFile } from './yaml-file.ts';

/** Any section of a rule file may stand in the configuration too. */
const fileSchema = configSchema.extend(ruleFileSchema.shape);

const ownList = z
  .array(z.unknown())
  .default([])
  .transform((items) => {
    const entries = items.filter((item) => typeof item === 'string');
    return { entries, detailed: items.length - entries.length };
  });

const ownListsSchema = z.object({
  sensitive_paths: ownList,
  trusted_hosts: ownList,
  storage_prefixes: ownList,
  instruction_patterns: ownList,
  argument_patterns: ownList,
});

export const configFileOf = (dataDir: string): string => path.join(dataDir, 'config.yaml');

export function loadConfig(dataDir: string): Config & RuleFile {
  const file = configFileOf(dataDir);
  return existsSync(file) ? readYamlFile(file, fileSchema) : fileSchema.parse({});
}

/** The user's lists as they were typed. `loadConfig` gives them compiled. */
export function loadOwnLists(dataDir: string): OwnLists {
  const file = configFileOf(dataDir);
  return existsSync(file) ? readYamlFile(file, ownListsSchema) : ownListsSchema.parse({});
}

/** Writes nothing unless the edited file would load. */
export function updateConfig(dataDir: string, edit: ConfigEdit): void {
  // A file that is broken is reported, not overwritten.
  loadConfig(dataDir);
  const named = configFileOf(dataDir);
  const file = existsSync(named) ? realpathSync(named) : named;
  const text = editedConfig(existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '', edit);
  const checked = fileSchema.safeParse(parse(text) ?? {});
  if (!checked.success) {
    const [issue] = checked.error.issues;
    throw new UserError(`${issue?.message} (in ${String(issue?.path[0])})`);
  }
  // Some patterns are only found faulty when they are compiled.
  if (edit.lists) loadUserRulebook(dataDir, checked.data);
  try {
    writeFileSync(`${file}.new`, text, { mode: OWNER_ONLY_FILE });
    renameSync(`${file}.new`, file);
  } catch (error) {
    throw new UserError(`cannot write ${file}: ${messageOf(error)}`);
  }
}

/** Wherever the data folder is, it is the monitor's own. */
export const ownFilesRule = (dataDir: string): RuleFile => ({
  path_classes: {
    monitor_files: { sensitive: false, personal: false, globs: [`${dataDir.replaceAll('\\', '/')}/**`], except: [] },
  },
});

export const loadUserRulebook = (dataDir: string, config: RuleFile, ...more: RuleFile[]): Rulebook =>
  loadRulebook({ added: [ownFilesRule(dataDir), config, ...readRuleFolder(userRulesDirOf(dataDir)), ...more] });
