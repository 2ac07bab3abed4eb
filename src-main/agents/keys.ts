import { hash } from 'node:crypto';

export const digest = (text: string): string => hash('sha256', text, 'hex').slice(0, 24);

export const callKey = (callId: string): string => `call:${callId}`;

const PATCH = /^\s*\*\*\* Begin Patch/;

/**
 * For clients whose hooks and wire share no call id: a call is known by what it does. A command or a patch is the
 * same under any tool's name, and any other call by its arguments, since each observer spells the tool its own way.
 */
export function actionKey(input: unknown): string {
  const fields = typeof input === 'object' && input !== null ? Object.entries(input) : [['input', input] as const];
  const texts = fields.filter((field): field is [string, string] => typeof field[1] === 'string');
  const [, code] = texts.find(([name, text]) => name === 'command' || name === 'cmd' || PATCH.test(text)) ?? [];
  return `action:${digest(code?.trim() ?? JSON.stringify(fields.toSorted(([a], [b]) => (a < b ? -1 : 1))))}`;
}

export const resultKey = (callId: string): string => `result:${callId}`;

export const decisionKey = (callId: string): string => `decision:${callId}`;

/** For text with no id of its own. The kind is left out, so that a better-informed observer can correct it. */
export const textKey = (text: string): string => `text:${digest(text.trim())}`;
