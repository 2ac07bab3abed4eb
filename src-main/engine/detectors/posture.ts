import type { Detector } from './detector.ts';

export const posture: Detector = () => [];
