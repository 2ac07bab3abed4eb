export const SEVERITIES = ['info', 'low', 'medium', 'high', 'critical'] as const;

export type Severity = (typeof SEVERITIES)[number];

/** Findings of these severities are alerts. The others interrupt nobody. */
export const ALERT_SEVERITIES: readonly Severity[] = ['high', 'critical'];
