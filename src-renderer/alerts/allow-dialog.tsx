import { type ReactNode, useEffect, useRef, useState } from 'react';
import { ALLOWANCE_SCOPES, type Allowance, type AllowanceScope } from '../../src-shared/decisions.ts';
import { messageOf } from '../../src-shared/errors.ts';
import type { FindingRow } from '../../src-shared/findings.ts';
import { inertLine, inertText } from '../../src-shared/inert-text.ts';
import { useConnection } from '../monitor/hooks.ts';
import { projectName } from '../ui/wording.ts';
import { AllowPreview } from './allow-preview.tsx';
import { useRuleName } from './use-rule-name.ts';

const SCOPE_LABELS: Record<AllowanceScope, string> = {
  once: 'Once',
  session: 'This session',
  project: 'This project',
  user: 'Everywhere',
};
const EXPIRIES = { Never: 0, 'In an hour': 3600, 'In a day': 86_400, 'In a week': 604_800, 'In 30 days': 2_592_000 };

function reachOf(scope: AllowanceScope, { action, cwd }: FindingRow): string {
  if (scope === 'once')
    return action === 'ask' ? 'Only the call that is waiting.' : 'The next time the agent tries it in this session.';
  if (scope === 'session') return 'Every time, in this session alone.';
  return scope === 'project' ? `Every session in ${projectName(cwd)}.` : 'Every agent, in every project.';
}

interface Props {
  finding: FindingRow;
  onAllowed: (allowance: Allowance) => void;
  onClose: () => void;
}

function Refusal({ finding, onClose }: Omit<Props, 'onAllowed'>): ReactNode {
  const ruleName = useRuleName();
  const signal = finding.signals.find(({ inexcusable }) => inexcusable);
  return (
    <div className="stack">
      <h2 id="allow-title">This cannot be allowed</h2>
      <p>{inertLine(signal?.description ?? finding.summary, 400)}</p>
      <p className="muted">
        The rule “{ruleName(signal?.rule_id ?? finding.rule_id)}” guards Ember itself or the session as a whole, and an
        exception would weaken every other rule. If the alert is wrong, mark it as a false positive.
      </p>
      <button type="button" className="button push" onClick={onClose}>
        Close
      </button>
    </div>
  );
}

function AllowForm({ finding, onAllowed, onClose }: Props): ReactNode {
  const connection = useConnection();
  const ruleName = useRuleName();
  const [scope, setScope] = useState<AllowanceScope>('once');
  const [expiry, setExpiry] = useState(0);
  const [reason, setReason] = useState('');
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const { finding_id } = finding;
  const covered = new Map(finding.signals.map((signal) => [`${signal.rule_id} ${signal.operand}`, signal]));

  function allow(): void {
    setState({ busy: true });
    connection
      .call('allow', {
        finding_id,
        scope,
        expires_in_seconds: expiry || undefined,
        reason: reason.trim() || undefined,
        via: 'window',
      })
      .then(onAllowed, (error: unknown) => setState({ error: messageOf(error) }));
  }

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        allow();
      }}
    >
      <h2 id="allow-title">Allow exactly this</h2>
      <dl className="covered">
        {[...covered].map(([key, { rule_id, operand }]) => (
          <div key={key}>
            <dt className="caption">Rule: {ruleName(rule_id)}</dt>
            <dd>
              <code>{inertText(operand)}</code>
            </dd>
          </div>
        ))}
      </dl>
      <fieldset className="allow-scopes">
        <legend className="visually-hidden">Scope</legend>
        {ALLOWANCE_SCOPES.filter((each) => each !== 'project' || finding.cwd !== null).map((each) => (
          <label key={each} className="inline">
            <input type="radio" name="scope" checked={scope === each} onChange={() => setScope(each)} />
            <strong>{SCOPE_LABELS[each]}</strong>
            <span className="muted truncate">{reachOf(each, finding)}</span>
          </label>
        ))}
      </fieldset>
      <div className="allow-terms">
        <label className="stack">
          <span className="caption">Expires</span>
          <select value={expiry} onChange={({ target }) => setExpiry(Number(target.value))}>
            {Object.entries(EXPIRIES).map(([label, seconds]) => (
              <option key={label} value={seconds}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <label className="stack">
          <span className="caption">Reason (optional)</span>
          <input type="text" maxLength={1000} value={reason} onChange={({ target }) => setReason(target.value)} />
        </label>
      </div>
      {scope !== 'once' && <AllowPreview key={scope} finding={finding} scope={scope} />}
      {state.error !== undefined && (
        <p className="failure" role="alert">
          {inertLine(state.error, 400)}
        </p>
      )}
      <footer className="inline push">
        <button type="button" className="button" onClick={onClose}>
          Cancel{' '}
          <kbd className="shortcut" aria-hidden="true">
            Esc
          </kbd>
        </button>
        <button type="submit" className="button primary" disabled={state.busy}>
          Allow {scope === 'session' || scope === 'project' ? 'in ' : ''}
          {SCOPE_LABELS[scope].toLowerCase()}{' '}
          <kbd className="shortcut" aria-hidden="true">
            ↵
          </kbd>
        </button>
      </footer>
    </form>
  );
}

export function AllowDialog(props: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector('input')?.focus();
  }, []);
  const { signals } = props.finding;
  const isExcusable = signals.length > 0 && !signals.some(({ inexcusable }) => inexcusable);
  return (
    <dialog ref={dialog} className="allow-dialog" aria-labelledby="allow-title" onClose={props.onClose}>
      {isExcusable ? <AllowForm {...props} /> : <Refusal {...props} />}
    </dialog>
  );
}
