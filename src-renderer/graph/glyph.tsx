import type { ReactNode } from 'react';
import type { EventKind, TrustZone } from '../../src-shared/events.ts';
import { type Shape, shapeOf } from './elements.ts';

const PATHS: Record<Shape, string> = {
  diamond: 'M6 0l6 6-6 6-6-6Z',
  ellipse: 'M6 1a5 5 0 1 0 .01 0Z',
  triangle: 'M1.5 .5 11.5 6l-10 5.5Z',
  'round-rectangle': 'M1 1h10v10H1Z',
  hexagon: 'M3 1h6l3 5-3 5H3L0 6Z',
};

/** A node as the canvas draws it, for use beside text. */
export function Glyph({ kind, zone }: { kind: EventKind; zone?: TrustZone }): ReactNode {
  return (
    <svg className="glyph" data-zone={zone} viewBox="0 0 12 12" aria-hidden="true">
      <path d={PATHS[shapeOf(kind)]} />
    </svg>
  );
}
