import { globSync } from 'node:fs';
import path from 'node:path';
import { compileRulebook, type Rulebook, type RuleFile, ruleFileSchema } from '../engine/index.ts';
import { PACKAGE_ROOT } from './package-root.ts';
import { readYamlFile } from './yaml-file.ts';

/** Each agent's folder may hold the rules that are particular to it. */
const SHIPPED_FOLDERS = ['rules', 'src-main/agents'];

let shipped: RuleFile[] | undefined;

export const userRulesDirOf = (dataDir: string): string => path.join(dataDir, 'rules');

export const ruleFilesIn = (folder: string): string[] =>
  globSync('**/*', { cwd: folder })
    .filter((name) => /\.ya?ml$/i.test(name))
    .sort()
    .map((name) => path.join(folder, name));

export const readRuleFolder = (folder: string): RuleFile[] =>
  ruleFilesIn(folder).map((file) => readYamlFile(file, ruleFileSchema));

/** The shipped rules, with the user's on top. */
export function loadRulebook({
  added = [],
  without,
}: {
  added?: RuleFile[];
  without?: readonly string[];
} = {}): Rulebook {
  shipped ??= SHIPPED_FOLDERS.flatMap((folder) => readRuleFolder(path.join(PACKAGE_ROOT, folder)));
  return compileRulebook([...shipped, ...added], without);
}
