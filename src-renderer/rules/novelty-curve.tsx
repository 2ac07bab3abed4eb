import type { ReactNode } from 'react';
import type { BaselineDetail } from '../../src-shared/baseline.ts';
import { counted, dateAndTime } from '../ui/wording.ts';

const percent = (share: number): string => `${Math.round(share * 100)}%`;

export function NoveltyCurve({ curve, novelty }: Pick<BaselineDetail, 'curve' | 'novelty'>): ReactNode {
  const [first, last] = [curve[0], curve.at(-1)];
  if (!first || !last) return null;
  const heights = (curve.length === 1 ? [first, last] : curve).map((point) => 100 - point.novelty * 100);
  const line = heights.map((y, at) => `${(at * 100) / (heights.length - 1)},${y}`).join(' ');
  return (
    <figure className="novelty-curve">
      <figcaption>
        <span className="group-title">Novelty {percent(novelty)}</span>{' '}
        <span className="group-note">The share of recent calls that brought something new, after each session.</span>
      </figcaption>
      <div className="novelty-scale" aria-hidden="true">
        <span>100%</span>
        <span>0%</span>
      </div>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label={`Novelty went from ${percent(first.novelty)} to ${percent(last.novelty)} over ${counted(curve.length, 'session')}`}
      >
        <path d="M0 0H100M0 50H100M0 100H100" />
        <polygon points={`0,100 ${line} 100,100`} />
        <polyline points={line} />
      </svg>
      <div className="novelty-dates">
        <span>{dateAndTime(first.at)}</span>
        <span>{dateAndTime(last.at)}</span>
      </div>
    </figure>
  );
}
