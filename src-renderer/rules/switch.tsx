import type { ReactNode } from 'react';

export function Switch(props: {
  label: string;
  on: boolean;
  disabled?: boolean;
  onFlip: (on: boolean) => void;
}): ReactNode {
  return (
    <input
      type="checkbox"
      role="switch"
      className="group-switch"
      aria-label={props.label}
      aria-checked={props.on}
      checked={props.on}
      disabled={props.disabled}
      onChange={(event) => props.onFlip(event.target.checked)}
    />
  );
}
