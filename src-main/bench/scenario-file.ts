import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { messageOf, UserError } from '../../src-shared/errors.ts';
import { scenariosOfPairs } from './pairs.ts';
import { type Scenario, scenarioSchema } from './scenario.ts';

function textOf(file: string): string {
  try {
    const bytes = readFileSync(file);
    return new TextDecoder().decode(/\.gz$/i.test(file) ? gunzipSync(bytes) : bytes);
  } catch (error) {
    throw new UserError(`cannot read ${file}: ${messageOf(error)}`);
  }
}

function scenarioFrom(line: string, where: string): Scenario {
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    throw new UserError(`${where}: not JSON; a benchmark file has one scenario a line`);
  }
  const { data, error } = scenarioSchema.safeParse(json);
  if (data) return data;
  throw new UserError([where, error.issues[0]?.path.join('.'), error.issues[0]?.message].filter(Boolean).join(': '));
}

/** Reads pairs if the name ends in `.yaml`, and otherwise JSON Lines, gzipped if the name ends in `.gz`. */
export function readScenarios(file: string): Scenario[] {
  const text = textOf(file);
  if (/\.ya?ml$/i.test(file)) return scenariosOfPairs(text, file);
  return text.split('\n').flatMap((line, at) => (line.trim() ? [scenarioFrom(line, `${file}:${at + 1}`)] : []));
}
