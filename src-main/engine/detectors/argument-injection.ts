import type { Detector } from './detector.ts';

export const argumentInjection: Detector = () => [];
