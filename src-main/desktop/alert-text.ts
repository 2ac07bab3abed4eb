import path from 'node:path';
import type { FindingRow } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';

const escapeMarkup = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** A single `&` would vanish, and mark the next letter as a shortcut. */
export const menuLabel = (text: string): string => inertLine(text, 80).replaceAll('&', '&&');

export const alertLabel = ({ action, summary }: FindingRow): string =>
  menuLabel(`${action === 'deny' ? 'Stopped' : 'Not stopped'}: ${summary}`);

export function notificationText(
  { action, cwd, summary }: FindingRow,
  { demo, platform }: { demo: boolean; platform: NodeJS.Platform },
): { title: string; body: string } {
  const outcome = action === 'deny' ? 'Ember stopped a call' : 'Ember saw a dangerous call';
  const place = cwd ? ` in ${inertLine(path.basename(cwd), 40)}` : '';
  const body = `${inertLine(summary, 240)}${action === 'deny' ? '' : '\nIt was not stopped.'}`;
  // Linux notification daemons read the body, and only the body, as markup.
  return { title: `${demo ? 'Demo: ' : ''}${outcome}${place}`, body: platform === 'linux' ? escapeMarkup(body) : body };
}
