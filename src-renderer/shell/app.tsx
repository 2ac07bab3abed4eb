import type { ReactNode } from 'react';
import { useQuery } from '../monitor/hooks.ts';
import { Pending } from '../ui/placeholder.tsx';

export function App(): ReactNode {
  const status = useQuery('status', {});
  return status.data ? <p>Mode: {status.data.mode}</p> : <Pending query={status} subject="the monitor" />;
}
