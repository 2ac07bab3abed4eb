import type { ReactNode } from 'react';
import { TRUST_ZONES } from '../../src-shared/events.ts';
import { KIND_NAMES, ZONE_NAMES } from '../ui/wording.ts';

const SHAPES = [
  [KIND_NAMES.user_prompt, 'M6 0l6 6-6 6-6-6Z'],
  [KIND_NAMES.model_text, 'M6 1a5 5 0 1 0 .01 0Z'],
  [KIND_NAMES.tool_call, 'M1.5 .5 11.5 6l-10 5.5Z'],
  [KIND_NAMES.tool_result, 'M1 1h10v10H1Z'],
  ['Other', 'M3 1h6l3 5-3 5H3L0 6Z'],
] as const;

const EDGES = [
  ['causal', 'Led to'],
  ['data_flow', 'Value flowed'],
  ['trust_crossing', 'Crossed trust'],
] as const;

export function Legend(): ReactNode {
  return (
    <div className="legend" role="group" aria-label="Legend">
      <ul aria-label="Shapes and lines">
        {SHAPES.map(([name, path]) => (
          <li key={name}>
            <svg viewBox="0 0 12 12" aria-hidden="true">
              <path d={path} />
            </svg>
            {name}
          </li>
        ))}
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
