import { globSync } from 'node:fs';
import path from 'node:path';
import { compileRulebook, type Rulebook, ruleFileSchema } from '../engine/rules/rulebook.ts';
import { PACKAGE_ROOT } from './package-root.ts';
import { readYamlFile } from './yaml-file.ts';

const SHIPPED_RULES = path.join(PACKAGE_ROOT, 'rules');

export function loadRulebook(): Rulebook {
  const names = globSync('**/*.yaml', { cwd: SHIPPED_RULES }).sort();
  return compileRulebook(names.map((name) => readYamlFile(path.join(SHIPPED_RULES, name), ruleFileSchema)));
}
