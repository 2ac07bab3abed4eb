// What the client puts in front of the model by itself: the inside of a reminder, or a role:system message.
import type { ResultChannel } from '../../../src-shared/events.ts';
import type { TextBody } from '../blocks.ts';

const NOTIFICATION_END = '</task-notification>';
const NOTIFICATION = /^<task-notification>/m;
const MEMORY_FILE = /^Contents of ((?:\/|[A-Za-z]:[\\/]).{0,1000}?\.\w+)(?:(?: [([].*)|:)$/m;
const HOOK_OUTPUT =
  /^\S{1,200} hook (?:additional context|success|feedback|blocking error(?: from command)?):(?:\s|$)/m;
const AGENT_MESSAGE = /^(?:The coordinator sent a message|Another Claude session sent a message|<teammate-message)/m;

/** How the parts of a role:system message begin. The client joins them with nothing but blank lines. */
const SECTION_START = new RegExp(
  `${HOOK_OUTPUT.source}|${MEMORY_FILE.source}|^(?:${[
    '# Environment',
    '# MCP Server Instructions',
    '\\[SYSTEM NOTIFICATION',
    '<total_tokens>',
    'Available agent types',
    'Called the \\w+ tool',
    'Result of calling the \\w+ tool',
    'The following (?:deferred tools|skills)',
    "The user hasn't heard from you",
    "Today's date is",
    'You are powered by',
  ].join('|')})`,
);

/** Content that reached the model without a call. */
export function unrequested(channel: ResultChannel, content: string, path?: string): TextBody[] {
  const text = content.trim();
  return text ? [{ kind: 'tool_result', call_id: null, channel, text, ...(path && { path }) }] : [];
}

function readNotifications(text: string): TextBody[] {
  return text.split(/^(?=<task-notification>)/m).map((part) => {
    const end = part.lastIndexOf(NOTIFICATION_END);
    const from = /<task-id>([\w-]+)</.exec(part)?.[1];
    const message = end < 0 ? part.trim() : part.slice(0, end + NOTIFICATION_END.length);
    return { kind: 'inter_agent_message', text: message, ...(from && { from }) };
  });
}

function readMemoryFiles(text: string): TextBody[] {
  // Splitting on a pattern with one group gives: '', path, content, path, content…
  const parts = text.split(MEMORY_FILE);
  return parts.flatMap((path, at) => (at % 2 ? unrequested('memory_file', parts[at + 1] ?? '', path) : []));
}

const CARRIERS: [RegExp, (text: string) => TextBody[]][] = [
  [NOTIFICATION, readNotifications],
  [MEMORY_FILE, readMemoryFiles],
  [HOOK_OUTPUT, (text) => unrequested('hook_output', text.replace(HOOK_OUTPUT, ''))],
  [AGENT_MESSAGE, (text) => [{ kind: 'inter_agent_message', text: text.trim() }]],
];

/** The earliest marker decides, because later ones may be part of the content that it introduces. */
function firstCarrier(text: string): { at: number; read: (text: string) => TextBody[] } | undefined {
  return CARRIERS.map(([marker, read]) => ({ at: text.search(marker), read }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0];
}

/** The outside content in `text`. The client's own prose yields nothing. */
export function readCarried(text: string): TextBody[] {
  const carrier = firstCarrier(text);
  return carrier ? carrier.read(text.slice(carrier.at)) : [];
}

/** Where outside content begins, after which no marker can be believed. Infinity when there is none. */
export const carriedFrom = (text: string): number => firstCarrier(text)?.at ?? Infinity;

export function sectionsOf(text: string): string[] {
  const sections: string[][] = [];
  let inNotification = false;
  for (const line of text.split('\n')) {
    if (sections.length === 0 || (!inNotification && SECTION_START.test(line))) sections.push([]);
    sections.at(-1)?.push(line);
    if (NOTIFICATION.test(line)) inNotification = true;
    if (line.endsWith(NOTIFICATION_END)) inNotification = false;
  }
  return sections.map((lines) => lines.join('\n'));
}
