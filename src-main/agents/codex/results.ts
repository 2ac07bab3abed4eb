import type { Observation } from '../../../src-shared/observations.ts';
import type { Block } from '../wire.ts';
import { observeBlock } from '../blocks.ts';
import { objectOf, parseJson } from '../json.ts';

/** A key that only Codex's own report of a command has, beside `output`. */
const REPORT_KEYS = ['wall_time_seconds', 'metadata'];

function unwrapped(line: string): string {
  const report = objectOf(line.startsWith('{"') && line.includes('"output":') ? parseJson(line) : undefined);
  const { output, ...rest } = report;
  if (typeof output !== 'string' || !REPORT_KEYS.some((key) => key in report)) return line;
  return `${JSON.stringify(rest)}\n\n${output}\n`;
}

/** A command's output comes as one JSON string, where an order would read as a quotation and a key file as one line. */
export const observeResult = (block: Block & { type: 'result' }): Observation[] =>
  observeBlock({ ...block, text: block.text.split('\n').map(unwrapped).join('\n') });
