import { useEffect } from 'react';

const TAKES_KEYS = 'input:not([type=checkbox]), textarea, select, dialog, .held-calls';

/** Single keys, and `mod+` keys for Ctrl or ⌘. None fires in a field or dialog, or from a key that is held down. */
export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.repeat || event.altKey || (event.target instanceof Element && event.target.closest(TAKES_KEYS))) return;
      const action = actions[`${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.key.toLowerCase()}`];
      if (!action) return;
      event.preventDefault();
      action();
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [actions]);
}
