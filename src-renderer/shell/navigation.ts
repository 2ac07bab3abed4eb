import { createContext, useContext } from 'react';

export type View = 'overview' | 'sessions' | 'alerts' | 'undo' | 'rules' | 'settings';

export interface Navigation {
  showView: (view: View) => void;
  showFinding: (findingId: string) => void;
  showSnapshot: (snapshotId: string) => void;
  /** With a finding, its chain is lit in the graph. */
  showSession: (sessionId: string, findingId?: string) => void;
}

export const NavigationContext = createContext<Navigation | null>(null);

export function useNavigation(): Navigation {
  const navigation = useContext(NavigationContext);
  if (!navigation) throw new Error('The view stands outside the shell.');
  return navigation;
}
