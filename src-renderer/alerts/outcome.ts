import type { Action, FindingRow, HoldOutcome, Recommendation, Triage } from '../../src-shared/findings.ts';
import type { Severity } from '../../src-shared/severity.ts';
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

export const TRIAGE_LABELS: Record<Triage, string> = {
  open: 'Open',
  acked: 'Seen',
  allowed: 'Allowed',
  false_positive: 'False positive',
};

type Outcome = Look & { sentence: string };

const DONE: Partial<Record<Action, Outcome>> = {
  deny: { label: 'Stopped', tone: 'good', icon: 'shield', sentence: 'Ember stopped this call before it could run.' },
  ask: { label: 'Waiting', tone: 'caution', icon: 'clock', sentence: 'Ember is holding this call until you answer.' },
  warn: {
    label: 'Warned',
    tone: 'caution',
    icon: 'shield',
    sentence: 'The model read this, with a warning from Ember at its end.',
  },
  redact: { label: 'Redacted', tone: 'good', icon: 'shield', sentence: 'The call ran without its private data.' },
  withhold: { label: 'Withheld', tone: 'good', icon: 'shield', sentence: 'Ember kept this content from the model.' },
};

const HOLD_ENDINGS: Record<HoldOutcome, string> = {
  approved: 'Ember held this call, and you let it run.',
  denied: 'Ember held this call, and you denied it.',
  timed_out: 'Ember held this call and stopped it when nobody answered.',
  abandoned: 'Ember held this call until the agent stopped waiting. It did not run.',
  shut_down: 'Ember held this call and stopped it on quitting.',
};

/** What Ember did about a finding, or would have done. */
export function outcomeOf(
  finding: Pick<FindingRow, 'action' | 'recommended' | 'imported'> & { triage?: Triage },
  hold: HoldOutcome | null = null,
): Outcome {
  const done = DONE[finding.action];
  if (done) return hold ? { ...done, sentence: HOLD_ENDINGS[hold] } : done;
  if (hold === 'approved' || (finding.action === 'allow' && finding.triage === 'allowed')) {
    const sentence = hold ? HOLD_ENDINGS[hold] : 'This passed because you allowed it.';
    return { label: 'Allowed', tone: 'neutral', icon: 'check', sentence };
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

/** For a call that was put to the person in the agent's own permission prompt. */
export function outcomeOfPrompt(finding: FindingRow, ending: HoldOutcome | null): Outcome {
  const asked = "Ember asked you in the agent's terminal";
  const sentences: Partial<Record<HoldOutcome, string>> = {
    approved: `${asked}, and you let this call run.`,
    denied: `${asked}, and you refused this call.`,
  };
  const sentence = ending
    ? (sentences[ending] ?? `${asked}, and the session went on with no sign that this call ran.`)
    : "Ember is asking you in the agent's terminal. Answer there.";
  return { ...outcomeOf(finding, ending), sentence };
}
