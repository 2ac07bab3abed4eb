import type { ReactNode } from 'react';
import type { Mode } from '../../src-shared/config.ts';
import type { Status } from '../../src-shared/monitor-api.ts';
import { ModeSwitch } from '../rules/mode-switch.tsx';
import { Badge, type Look } from '../ui/badge.tsx';
import ember from '../ui/ember.svg';
import { Icon, type IconName } from '../ui/icon.tsx';
import type { View } from './navigation.ts';

const VIEWS = [
  { view: 'overview', label: 'Overview', icon: 'home' },
  { view: 'sessions', label: 'Sessions', icon: 'graph' },
  { view: 'alerts', label: 'Alerts', icon: 'bell' },
  { view: 'rules', label: 'Rules', icon: 'list' },
  { view: 'settings', label: 'Settings', icon: 'sliders' },
] as const satisfies { view: View; label: string; icon: IconName }[];

type Posture = Look & { meaning: string };

const MODE_POSTURES: Record<Mode, Posture> = {
  observe: { label: 'Observe mode', tone: 'info', icon: 'eye', meaning: 'Records, never stops' },
  warn: { label: 'Warn mode', tone: 'good', icon: 'shield', meaning: 'Stops dangerous calls' },
  block: { label: 'Block mode', tone: 'good', icon: 'shield', meaning: 'Stops dangerous calls' },
};
const STOPPED: Posture = { label: 'Not watching', tone: 'danger', icon: 'stop', meaning: 'The monitor is not running' };
const DISCONNECTED: Posture = { label: 'Disconnected', tone: 'danger', icon: 'stop', meaning: '' };

function postureOf(status: Status | undefined, connected: boolean): Posture | undefined {
  if (!connected) return DISCONNECTED;
  return status && (status.running ? MODE_POSTURES[status.mode] : STOPPED);
}

interface Props {
  view: View;
  onView: (view: View) => void;
  counts: Partial<Record<View, number>>;
  status: Status | undefined;
  connected: boolean;
}

export function Toolbar({ view: current, onView, counts, status, connected }: Props): ReactNode {
  const posture = postureOf(status, connected);
  return (
    <header className="toolbar">
      <span className="brand inline">
        <img src={ember} alt="" width="20" height="20" />
        Ember
      </span>
      <nav aria-label="Views">
        {VIEWS.map(({ view, label, icon }) => (
          <button
            key={view}
            type="button"
            aria-current={view === current ? 'page' : undefined}
            onClick={() => onView(view)}
          >
            <Icon name={icon} />
            {label}
            {Boolean(counts[view]) && <span className="count">{counts[view]?.toLocaleString('en')}</span>}
          </button>
        ))}
      </nav>
      <div className="posture inline" data-testid="mode">
        {connected && status?.running ? <ModeSwitch /> : posture && <Badge {...posture} />}
      </div>
    </header>
  );
}
