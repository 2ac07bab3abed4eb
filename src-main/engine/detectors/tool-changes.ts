import type { Detector } from './detector.ts';

export const toolChanges: Detector = () => [];
