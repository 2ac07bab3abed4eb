import type { Detector } from './detector.ts';

export const hostileText: Detector = () => [];
