import { Notification, nativeImage } from 'electron';
import type { FindingRow } from '../../src-shared/findings.ts';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { AlertGroups } from './alert-groups.ts';
import { type NotificationText, notificationBody, notificationText, summaryText } from './alert-text.ts';
import { APP_ICON } from './assets.ts';
import type { Monitors } from './monitors.ts';
import { oneAtATime } from './one-at-a-time.ts';
import { isSilenced } from './silence.ts';

const KEPT = 100;
const LOG_FAULT_PAUSE_MS = 15 * 60_000;
const { platform } = process;

/** Notifies of live alerts, in groups, and of waiting calls, one at a time. */
export function notifyOfAlerts({ shown, own }: Monitors, openFinding: (findingId: string) => void): void {
  // A collected notification ignores clicks, and one that has "closed" may still sit in the system's list.
  const clickable: Notification[] = [];
  const icon = nativeImage.createFromPath(APP_ICON).resize({ width: 48 });
  const groups = new AlertGroups();
  let summaryTimer: NodeJS.Timeout | undefined;
  let asking: { findingId: string; notification: Notification } | undefined;

  function show(text: NotificationText, { finding_id }: FindingRow): Notification {
    const notification = new Notification({ ...text, icon, urgency: 'critical' });
    notification.on('click', () => openFinding(finding_id));
    if (clickable.push(notification) > KEPT) clickable.shift()?.close();
    notification.show();
    return notification;
  }

  function showDueGroup(silenced = false): void {
    const group = groups.take(Date.now());
    if (group && !silenced) {
      const { count, worst } = group;
      show(count > 1 ? summaryText(group, platform) : notificationText(worst, { demo: false, platform }), worst);
    }
    clearTimeout(summaryTimer);
    const wait = groups.dueIn(Date.now());
    if (wait !== undefined) summaryTimer = setTimeout(() => void isSilenced(own).then(showDueGroup), wait);
  }

  async function onAlert(finding: FindingRow): Promise<void> {
    if (await isSilenced(own)) return;
    const status = await shown.call('status', {}).catch(() => undefined);
    // The demo must not use up the pauses of real alerts.
    if (status?.demo) {
      if (!(await isSilenced(shown))) show(notificationText(finding, { demo: true, platform }), finding);
    } else if (finding.action !== 'ask') {
      groups.add(finding, Date.now());
      showDueGroup();
    }
  }

  // A waiting call has a deadline, so it never queues behind alerts.
  const showWaitingCall = oneAtATime(async () => {
    const holds = await own.call('holds', {}).catch(() => []);
    if (holds.some(({ finding }) => finding.finding_id === asking?.findingId)) return;
    asking?.notification.close();
    asking = undefined;
    const finding = holds[0]?.finding;
    if (!finding || (await isSilenced(own))) return;
    const notification = show(notificationText(finding, { demo: false, platform }), finding);
    asking = { findingId: finding.finding_id, notification };
  });

  shown.subscribe((change) => {
    if (change.type === 'alert') void onAlert(change.finding);
  });
  own.subscribe(({ type }) => {
    if (type === 'holds' || type === 'status') showWaitingCall();
  });
}

/** Alerts come from the log, so while it cannot be written this is the only word that the user gets. It ignores a mute. */
export function notifyOfLogFaults(own: MonitorApi): void {
  let toldAt = -Infinity;
  const check = oneAtATime(async () => {
    const fault = (await own.call('status', {}).catch(() => undefined))?.log_fault;
    if (!fault || performance.now() - toldAt < LOG_FAULT_PAUSE_MS) return;
    toldAt = performance.now();
    const body = notificationBody(fault, platform);
    new Notification({ title: 'Ember cannot alert you', body, urgency: 'critical' }).show();
  });
  own.subscribe(({ type }) => {
    if (type === 'status') check();
  });
  check();
}

export function notifyOfQuitting(warning: string): void {
  new Notification({ title: 'Ember has quit', body: notificationBody(warning, platform), urgency: 'critical' }).show();
}

export function notifyOfNoSandbox(body: string): void {
  new Notification({ title: 'Ember is not sandboxed', body, urgency: 'critical' }).show();
}
