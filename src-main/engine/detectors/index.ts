import type { Detector } from './detector.ts';
import { effectConditions } from './effect-conditions.ts';
import { malformedCall } from './malformed-call.ts';

export const DETECTORS: readonly Detector[] = [effectConditions, malformedCall];
