import { hash } from 'node:crypto';

export const digest = (text: string): string => hash('sha256', text, 'hex').slice(0, 24);

export const callKey = (callId: string): string => `call:${callId}`;

export const resultKey = (callId: string): string => `result:${callId}`;

export const decisionKey = (callId: string): string => `decision:${callId}`;

/** For text with no id of its own. The kind is left out, so that a better-informed observer can correct it. */
export const textKey = (text: string): string => `text:${digest(text.trim())}`;
