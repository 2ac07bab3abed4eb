import { useCallback, useEffect, useState } from 'react';
import { anyHas } from '../../src-shared/observers.ts';
import type { SessionRow } from '../../src-shared/sessions.ts';
import type { View } from './navigation.ts';
import { VIEWS } from './toolbar.tsx';
import { useReturn } from './use-return.ts';

/** Whether there are sessions besides imported history, and all began after this page opened. */
function hasFirstLiveSession(sessions: SessionRow[]): boolean {
  const live = sessions.filter(({ observers }) => anyHas('canStop', observers));
  return live.length > 0 && live.every(({ started_at }) => Date.parse(started_at) >= performance.timeOrigin);
}

/** The view on screen: the user's choice, unless there is news since they made it. Undefined for the first moment. */
export function useView(
  sessions: SessionRow[] | undefined,
  isDemo: boolean,
): { view: View | undefined; setView: (view: View) => void; awaySince: string | undefined } {
  const back = useReturn();
  const [choice, setChoice] = useState<{ view: View; at: number }>();
  const setView = useCallback((view: View) => setChoice({ view, at: Date.now() }), []);

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      // By position, since some layouts need Shift for a digit.
      const target = VIEWS.find((_, index) => event.code === `Digit${index + 1}`);
      if (!target || !(event.ctrlKey || event.metaKey) || event.altKey) return;
      event.preventDefault();
      setView(target.view);
    }
    window.addEventListener('keydown', onKey);
    return () => window.removeEventListener('keydown', onKey);
  }, [setView]);

  function current(): View | undefined {
    // A notification that brought the user back counts as their choice.
    if (back?.hasNews && !isDemo && (!choice || choice.at < back.leftAt)) return 'overview';
    if (choice || !back) return choice?.view;
    return back.isFirstVisit && !isDemo && !hasFirstLiveSession(sessions ?? []) ? 'overview' : 'sessions';
  }
  return { view: current(), setView, awaySince: back?.since };
}
