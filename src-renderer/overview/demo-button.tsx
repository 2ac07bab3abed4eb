import type { ReactNode } from 'react';
import { useCommand } from '../monitor/hooks.ts';
import { useNavigation } from '../shell/navigation.ts';
import { Icon } from '../ui/icon.tsx';
import { Failure } from './parts.tsx';

export function DemoButton(): ReactNode {
  const { showView } = useNavigation();
  const demo = useCommand('startDemo', () => showView('sessions'));
  return (
    <>
      <button type="button" className="button" disabled={demo.busy} onClick={() => demo.run({})}>
        <Icon name="play" />
        {demo.busy ? 'Starting…' : 'Run the demo'}
      </button>
      <Failure error={demo.error && `The demo did not start: ${demo.error}`} />
    </>
  );
}
