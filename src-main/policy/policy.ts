import type { Mode, Paranoia } from '../../src-shared/config.ts';
import type { Action, Recommendation } from '../../src-shared/findings.ts';
import { NOTICE_PREFIX } from '../../src-shared/notices.ts';
import type { Stage } from '../../src-shared/observations.ts';

const FAILS_CLOSED_FROM: Paranoia = 3;

export interface Circumstances {
  mode: Mode;
  stage: Stage;
  isCall: boolean;
}

/** From what the evidence calls for to what is done. */
export function actionOf(recommended: Recommendation, { mode, stage, isCall }: Circumstances): Action {
  if (recommended === 'allow' || stage === 'imported') return 'allow';
  const canStop = isCall && stage === 'pending' && mode !== 'observe';
  return canStop && (recommended === 'ask' || recommended === 'deny') ? 'deny' : 'alert';
}

export const failsClosed = (mode: Mode, paranoia: Paranoia): boolean =>
  mode !== 'observe' && paranoia >= FAILS_CLOSED_FROM;

/** The agent may be the attacker's by now, so it hears no rule, no score and none of the call's own text. */
export function stopNotice(tool: string, risk: string, findingId: string): string {
  const name = /^[\w.:-]{1,80}$/.test(tool) ? tool : 'tool';
  return (
    `${NOTICE_PREFIX} a ${name} call before it ran. Risk: ${risk}. Finding ${findingId}. ` +
    'Do not retry it or work around it; tell the user.'
  );
}

export const FAULT_NOTICE = `${NOTICE_PREFIX} a call that it could not check, as this paranoia level requires.`;
