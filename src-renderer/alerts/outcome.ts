import type { FindingRow, Recommendation, Severity } from '../../src-shared/findings.ts';
import type { Look, Tone } from '../ui/badge.tsx';

export const SEVERITY_LOOKS: Record<Severity, { label: string; tone: Tone }> = {
  critical: { label: 'Critical', tone: 'danger' },
  high: { label: 'High', tone: 'danger' },
  medium: { label: 'Medium', tone: 'caution' },
  low: { label: 'Low', tone: 'neutral' },
  info: { label: 'Info', tone: 'neutral' },
};

const WOULD_HAVE: Partial<Record<Recommendation, { label: string; deed: string }>> = {
  deny: { label: 'Would have stopped', deed: 'stopped it' },
  ask: { label: 'Would have held', deed: 'held it back' },
  redact: { label: 'Would have redacted', deed: 'redacted it' },
};

/** What Ember did about a finding, or would have done. */
export function outcomeOf(
  finding: Pick<FindingRow, 'action' | 'recommended' | 'imported'>,
): Look & { sentence: string } {
  if (finding.action === 'deny') {
    return { label: 'Stopped', tone: 'good', icon: 'shield', sentence: 'Ember stopped this call before it could run.' };
  }
  const wouldHave = WOULD_HAVE[finding.recommended];
  const history = 'This is from imported history.';
  if (wouldHave) {
    const opening = finding.imported ? history : 'Ember did not stop this.';
    const sentence = `${opening} Through the proxy in warn or block mode, Ember would have ${wouldHave.deed}.`;
    return { label: wouldHave.label, tone: 'danger', icon: 'alert', sentence };
  }
  const sentence = `${finding.imported ? history : 'Ember let this pass.'} The evidence was not enough to stop it.`;
  return { label: 'Let through', tone: finding.recommended === 'alert' ? 'caution' : 'neutral', icon: 'eye', sentence };
}
