import type { Mode } from '../../src-shared/config.ts';
import type { Segment } from './segmented.tsx';

export const MODE_SEGMENTS: Segment<Mode>[] = [
  { value: 'observe', label: 'Observe', tone: 'info', hint: 'Records what it would have stopped. Stops nothing.' },
  { value: 'warn', label: 'Warn', tone: 'good', hint: 'Stops dangerous calls. Adds a warning to poisoned content.' },
  { value: 'block', label: 'Block', tone: 'good', hint: 'Stops dangerous calls. Withholds poisoned content.' },
];
