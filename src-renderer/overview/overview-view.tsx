import type { ReactNode } from 'react';

export function OverviewView(): ReactNode {
  return null;
}
