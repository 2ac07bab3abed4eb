import type { JsonObject } from '../json.ts';
import { stringOf } from '../json.ts';
import { type CallObservation, nestedId, observeCall, unwrapShell } from './calls.ts';
import type { ScriptCall } from './script.ts';

function callIn(item: JsonObject): ScriptCall | undefined {
  if (item.type === 'CommandExecution' && item.source !== 'user_shell') {
    return { name: 'exec_command', input: { cmd: unwrapShell(item.command) } };
  }
  const [server, tool] = [stringOf(item.server), stringOf(item.tool)];
  if (item.type !== 'McpToolCall' || !server || !tool) return undefined;
  return { name: `mcp__${server}__${tool}`, input: item.arguments ?? {} };
}

/** Finds, among the calls that a transcript shows to have run, those that their script did not reveal. */
export class ResolvedCalls {
  readonly #revealed = new Set<string>();
  #unreadScript: { id: string; calls: number } | undefined;

  note(id: string, calls: CallObservation[]): void {
    for (const { key } of calls) this.#revealed.add(key);
    if (calls.some(({ body }) => body.unreadable)) this.#unreadScript = { id, calls: calls.length };
  }

  /** `item` is that of an `item_completed`. */
  read(item: JsonObject): CallObservation[] {
    const script = this.#unreadScript;
    const itemId = stringOf(item.id);
    const call = callIn(item);
    if (!script || !call || !itemId?.startsWith('exec-')) return [];
    const seen = observeCall(nestedId(script.id, script.calls + 1), call);
    if (this.#revealed.has(seen.key)) return [];
    script.calls++;
    return [{ ...seen, sighting: itemId }];
  }
}
