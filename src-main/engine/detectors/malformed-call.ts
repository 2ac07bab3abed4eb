import { isCall } from '../session-state.ts';
import type { Detector } from './detector.ts';

export const malformedCall: Detector = (subject) =>
  isCall(subject)
    ? (subject.facts.unreadable ?? []).map((reason) => ({
        rule: 'malformed_call',
        signal: 'unreadable',
        fill: { via: subject.body.tool, operand: reason },
      }))
    : [];
