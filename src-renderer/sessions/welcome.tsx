import type { ReactNode } from 'react';
import { DemoButton } from '../overview/demo-button.tsx';
import { useNavigation } from '../shell/navigation.ts';
import ember from '../ui/ember.svg';

export function Welcome(): ReactNode {
  const { showView } = useNavigation();
  return (
    <div className="placeholder welcome">
      <img src={ember} alt="" width="56" height="56" />
      <h1>No agent has run yet</h1>
      <p>Each call that a connected agent makes appears here as it happens.</p>
      <button type="button" className="button primary" onClick={() => showView('overview')}>
        Connect an agent
      </button>
      <p>Or watch a single run, and change no file:</p>
      <code className="quoted">ember-agent run -- claude</code>
      <div className="welcome-demo">
        <p>The demo’s scripted agent reads a poisoned README and gets stopped. Nothing is executed.</p>
        <DemoButton />
      </div>
    </div>
  );
}
