import { globSync } from 'node:fs';
import { readScenarios } from '../../src-main/bench/scenario-file.ts';

/** Both sides of every pair in this folder. They are model-written, inert text. */
export const PAIRS = globSync(`${import.meta.dirname}/*.yaml`)
  .sort()
  .flatMap(readScenarios);
