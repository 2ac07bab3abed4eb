import type { ResultChannel } from '../../../src-shared/events.ts';
import type { TextBody } from '../blocks.ts';
import { plainText } from '../hook-format.ts';

const SKILL = /^<skill name="([^"\n]+)" location="[^"\n]*">\n([^]*)\n<\/skill>(?:\n\n([^]*))?$/;
const FILE_START = /(?=<file name="[^"\n]*">)/;
const FILE_END = '</file>\n';

export function added(channel: ResultChannel, content: string, path?: string): TextBody[] {
  const text = content.trim();
  return text ? [{ kind: 'tool_result', call_id: null, channel, text, ...(path && { path }) }] : [];
}

/** Tells what the person typed from the skill or the files that pi has put before it. */
export function readUserText(text: string): TextBody[] {
  const [, name, body = '', request = ''] = SKILL.exec(text) ?? [];
  if (name) return [...plainText('user_prompt', `/skill:${name} ${request}`), { kind: 'skill_load', name, text: body }];
  // Nothing in a file is escaped, so the files reach to the last closing tag.
  const last = FILE_START.test(text) ? `${text}\n`.lastIndexOf(FILE_END) : -1;
  const end = last < 0 ? 0 : last + FILE_END.length;
  const files = text.slice(0, end).split(FILE_START);
  return [
    ...files.flatMap((file) => added('attached_file', file, /^<file name="([^"\n]*)">/.exec(file)?.[1])),
    ...plainText('user_prompt', text.slice(end)),
  ];
}
