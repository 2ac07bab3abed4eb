import type { ObservedBody } from '../../../src-shared/events.ts';
import type { Rulebook } from '../rules/rulebook.ts';
import type { ToolRegistry } from './registry.ts';

export type ToolFacts = object;
export const toolFactsOf = (_body: ObservedBody, _registry: ToolRegistry, _rulebook: Rulebook): ToolFacts | undefined =>
  undefined;
