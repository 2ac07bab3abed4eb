import type { Detector } from './detector.ts';

export const exfiltration: Detector = () => [];
