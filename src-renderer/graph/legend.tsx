import type { ReactNode } from 'react';
import { TRUST_ZONES } from '../../src-shared/events.ts';
import { KIND_NAMES, ZONE_NAMES } from '../ui/wording.ts';
import { Glyph } from './glyph.tsx';

const KINDS = ['user_prompt', 'model_text', 'tool_call', 'tool_result'] as const;

const EDGES = [
  ['causal', 'Led to'],
  ['data_flow', 'Value flowed'],
  ['trust_crossing', 'Crossed trust'],
] as const;

export function Legend(): ReactNode {
  return (
    <div className="legend" role="group" aria-label="Legend">
      <ul aria-label="Shapes and lines">
        {KINDS.map((kind) => (
          <li key={kind}>
            <Glyph kind={kind} />
            {KIND_NAMES[kind]}
          </li>
        ))}
        <li>
          <Glyph kind="session_start" />
          Other
        </li>
        {EDGES.map(([type, name]) => (
          <li key={type}>
            <span className="legend-edge" data-type={type} />
            {name}
          </li>
        ))}
      </ul>
      <ul aria-label="Trust zones">
        {TRUST_ZONES.map((zone) => (
          <li key={zone}>
            <span className="zone-swatch" data-zone={zone} />
            {ZONE_NAMES[zone]}
          </li>
        ))}
      </ul>
    </div>
  );
}
