import type { ReactNode } from 'react';

export function RulesView(): ReactNode {
  return null;
}
