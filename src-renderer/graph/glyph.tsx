import type { ReactNode } from 'react';
import type { EventKind, TrustZone } from '../../src-shared/events.ts';
import { type Shape, shapeOf } from './elements.ts';

const PATHS: Record<Shape, string> = {
  diamond: 'M6 0l6 6-6 6-6-6Z',
  ellipse: 'M6 1a5 5 0 1 0 .01 0Z',
  triangle: 'M1.5 .5 11.5 6l-10 5.5Z',
  'round-rectangle': 'M1 1h10v10H1Z',
  star: 'M6 0l1.8 4 4.2.4-3.2 2.9 1 4.3L6 9.4l-3.8 2.2 1-4.3L0 4.4 4.2 4Z',
};

/** A node as the canvas draws it, for use beside text. */
export function Glyph({ kind, zone }: { kind: EventKind; zone?: TrustZone }): ReactNode {
  return (
    <svg className="glyph" data-zone={zone} viewBox="0 0 12 12" aria-hidden="true">
      <path d={PATHS[shapeOf(kind)]} />
    </svg>
  );
}
