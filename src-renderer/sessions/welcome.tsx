import type { ReactNode } from 'react';
import { inertLine } from '../../src-shared/inert-text.ts';
import { useCommand } from '../monitor/hooks.ts';
import ember from '../ui/ember.svg';
import { Icon } from '../ui/icon.tsx';

export function Welcome(): ReactNode {
  const demo = useCommand('startDemo');
  return (
    <div className="placeholder welcome">
      <img src={ember} alt="" width="56" height="56" />
      <h1>No agent has run yet</h1>
      <p>Start your agent through Ember, in your project’s folder. Each call it makes appears here as it happens.</p>
      <code className="quoted">ember-agent run -- claude</code>
      <div className="welcome-demo">
        <p>
          Or watch a scripted agent read a poisoned README and get stopped. It needs no key or network, and executes
          nothing.
        </p>
        <button type="button" className="button primary" disabled={demo.busy} onClick={() => demo.run({})}>
          <Icon name="play" />
          {demo.busy ? 'Starting…' : 'Run the demo'}
        </button>
      </div>
      {demo.error && <p role="alert">The demo did not start: {inertLine(demo.error, 400)}</p>}
    </div>
  );
}
