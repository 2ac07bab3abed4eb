import type { ReactNode } from 'react';
import type { FindingRow } from '../../src-shared/findings.ts';
import { inertLine } from '../../src-shared/inert-text.ts';
import { describeGrants } from '../../src-shared/labels.ts';
import { SEVERITY_LOOKS } from './outcome.ts';
import { useRuleName } from './use-rule-name.ts';

const points = (weight: number): string => weight.toLocaleString('en', { maximumFractionDigits: 2 });

export function Score({ finding }: { finding: FindingRow }): ReactNode {
  const ruleName = useRuleName();
  return (
    <table className="score">
      <caption className="caption">Why</caption>
      <tbody>
        {finding.signals.map((signal, index) => (
          <tr key={index} className={signal.counted ? undefined : 'muted'}>
            <th scope="row">
              {inertLine(signal.description, 400)}
              <small>{signal.counted ? ruleName(signal.rule_id) : 'Covered by a stronger signal'}</small>
            </th>
            <td>
              {signal.counted ? (
                `${signal.is_floor ? 'at least ' : '+'}${points(signal.weight)}`
              ) : (
                <s>{points(signal.weight)}</s>
              )}
            </td>
          </tr>
        ))}
        {describeGrants(finding).map((line) => (
          <tr key={line}>
            <th scope="row" colSpan={2} className="muted">
              {line}
            </th>
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">Score: {SEVERITY_LOOKS[finding.severity].label.toLowerCase()}</th>
          <td>{points(finding.score)}</td>
        </tr>
      </tfoot>
    </table>
  );
}
