import { Notification, nativeImage } from 'electron';
import type { FindingRow } from '../../src-shared/findings.ts';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { notificationText } from './alert-text.ts';
import { APP_ICON } from './assets.ts';

const KEPT = 100;

/** Shows a notification for each live alert. */
export function notifyOfAlerts(api: MonitorApi, openFinding: (findingId: string) => void): void {
  // A collected notification ignores clicks, and one that has "closed" may still sit in the system's list.
  const clickable: Notification[] = [];
  const icon = nativeImage.createFromPath(APP_ICON).resize({ width: 48 });

  async function notify(finding: FindingRow): Promise<void> {
    const status = await api.call('status', {}).catch(() => undefined);
    const text = notificationText(finding, { demo: status?.demo ?? false, platform: process.platform });
    const notification = new Notification({ ...text, icon, urgency: 'critical' });
    notification.on('click', () => openFinding(finding.finding_id));
    if (clickable.push(notification) > KEPT) clickable.shift()?.close();
    notification.show();
  }

  api.subscribe((change) => {
    if (change.type === 'alert') void notify(change.finding);
  });
}

export function notifyOfQuitting(warning: string): void {
  new Notification({ title: 'Ember has quit', body: warning, urgency: 'critical' }).show();
}
