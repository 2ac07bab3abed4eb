import type { ResultChannel } from '../../../src-shared/events.ts';
import type { Block } from '../wire.ts';
import type { TextBody } from '../blocks.ts';
import { objectOf, parseJson, stringOf } from '../json.ts';

const ATTACHMENT = /^Called the Read tool with the following input: (.*)/;
const MEDIA_FILE = /\.(?:png|jpe?g|gif|webp|pdf)$/i;
const MID_TURN = /^<system-reminder>\nThe user sent the following message:\n([^]*)\n\n.*\n<\/system-reminder>$/;
const BOILERPLATE =
  /^(?:What did we do so far\?|The following tool was executed by the user|Attached .{1,12} from tool result:|Summarize the task tool output above.*|Use the above message and context to generate a prompt.*|(?:The previous request exceeded.*\s+)?Continue if you have next steps.*)$/;
const FROM_CLIENT = /^(?:<system-reminder>|Read tool failed to read |ERROR: Cannot read |\[Attached )/;
const MEMORY_FILE = /^Instructions from: (.+)\n/m;
const SKILL_LIST = /^(?:Skills provide specialized .*\n(?:.*\n)?)?<available_skills>/gm;

function added(channel: ResultChannel, content: string, path?: string): TextBody[] {
  const text = content.trim();
  return text ? [{ kind: 'tool_result', call_id: null, channel, text, ...(path && { path }) }] : [];
}

/** AGENTS.md and its like. They end at the last list of skills, since a file can hold such a list of its own. */
export function memoryFilesIn(system: string): TextBody[] {
  const start = system.search(MEMORY_FILE);
  if (start < 0) return [];
  const rest = system.slice(start);
  const parts = rest.slice(0, [...rest.matchAll(SKILL_LIST)].at(-1)?.index).split(MEMORY_FILE);
  return parts.flatMap((path, at) => (at % 2 === 1 ? added('memory_file', parts[at + 1] ?? '', path.trim()) : []));
}

/** Tells typed text from the rest of what opencode sends as role:user. A file is known by the line before it. */
export function readUserText(blocks: readonly Block[], index: number, isSubagent: boolean): TextBody[] {
  const texts = blocks
    .slice(0, index + 1)
    .flatMap((block) => (block.type === 'text' && block.message === blocks[index]?.message ? block.text.trim() : []));
  const text = texts.pop() ?? '';
  const announced = ATTACHMENT.exec(texts.at(-1) ?? '')?.[1];
  if (announced !== undefined) {
    const path = stringOf(objectOf(parseJson(announced)).filePath);
    if (!MEDIA_FILE.test(path ?? '')) return added('attached_file', text, path);
  }
  // A resource can have any number of parts.
  if ([...texts, text].some((each) => each.startsWith('Reading MCP resource: '))) return added('attached_file', text);
  if (text === '' || ATTACHMENT.test(text) || BOILERPLATE.test(text)) return [];
  if (text.startsWith('<task id=')) return [{ kind: 'inter_agent_message', text }];
  if (text.startsWith('<skill_content ') || /^Base directory for this skill: /m.test(text)) {
    return [{ kind: 'skill_load', name: /^<skill_content name="([^"]+)"/.exec(text)?.[1] ?? 'unknown', text }];
  }
  const interjection = MID_TURN.exec(text)?.[1]?.trim();
  if (interjection === undefined && FROM_CLIENT.test(text)) return added('client', text);
  return [{ kind: isSubagent ? 'subagent_invocation' : 'user_prompt', text: interjection ?? text }];
}
