import { type ReactNode, useId } from 'react';
import type { Tone } from '../ui/badge.tsx';
import './segmented.css';

export interface Segment<T> {
  value: T;
  label: string;
  hint?: string;
  tone?: Tone;
  disabled?: boolean;
}

interface Props<T> {
  label: string;
  segments: Segment<T>[];
  value: T | undefined;
  onPick: (value: T) => void;
}

export function Segmented<T extends string | number>({ label, segments, value, onPick }: Props<T>): ReactNode {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {segments.map((segment) => (
        <label key={segment.value} title={segment.hint} data-tone={segment.tone}>
          <input
            type="radio"
            name={name}
            checked={segment.value === value}
            disabled={segment.disabled}
            onChange={() => onPick(segment.value)}
          />
          {segment.label}
        </label>
      ))}
    </div>
  );
}
