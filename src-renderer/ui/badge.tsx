import type { ReactNode } from 'react';
import { Icon, type IconName } from './icon.tsx';

export type Tone = 'neutral' | 'info' | 'good' | 'caution' | 'danger';

/** How a state is shown: always a word and an icon, so that colour never stands alone. */
export interface Look {
  label: string;
  tone: Tone;
  icon: IconName;
}

export function Badge({ label, tone, icon }: Look): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      <Icon name={icon} />
      {label}
    </span>
  );
}
