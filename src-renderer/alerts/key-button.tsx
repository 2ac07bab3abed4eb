import type { ReactNode } from 'react';

/** A button that shows its shortcut. Without `onClick` it is disabled. */
export function KeyButton(props: {
  label: string;
  shortcut: string | undefined;
  onClick: (() => void) | undefined;
  plain?: boolean;
}): ReactNode {
  return (
    <button
      type="button"
      className={props.plain ? 'button plain' : 'button'}
      aria-keyshortcuts={props.shortcut}
      disabled={!props.onClick}
      onClick={props.onClick}
    >
      {props.label}
      {props.shortcut && (
        <kbd className="shortcut" aria-hidden="true">
          {props.shortcut}
        </kbd>
      )}
    </button>
  );
}
