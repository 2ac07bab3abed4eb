import type { ReactNode } from 'react';

export function ModeSwitch(): ReactNode {
  return null;
}
