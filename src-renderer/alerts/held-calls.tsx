import type { ReactNode } from 'react';

export function HeldCalls(): ReactNode {
  return null;
}
