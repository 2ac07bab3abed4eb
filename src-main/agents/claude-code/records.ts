// The events in each type of transcript record.
import type { Observation } from '../../../src-shared/observations.ts';
import { observeBlock, observeText, type TextBody } from '../blocks.ts';
import { type JsonObject, listOf, objectOf, stringOf } from '../json.ts';
import { decisionKey } from '../keys.ts';
import { unrequested } from './added-text.ts';
import type { Author, UserTextReader } from './user-text.ts';

const partsOf = (content: unknown): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content).map(objectOf);

const textsOf = (content: unknown): string[] => partsOf(content).flatMap((part) => stringOf(part.text) ?? []);

/** `fields` is a user record or a queued prompt. The client's labels say who wrote it better than any tag does. */
function authorOf(fields: JsonObject, isSidechain: boolean): Author {
  const origin = stringOf(objectOf(fields.origin).kind) ?? 'human';
  if (fields.isCompactSummary === true || stringOf(fields.planContent)) return 'model';
  if (fields.isMeta === true && stringOf(fields.sourceToolUseID)) return 'skill';
  if (origin !== 'human' || fields.commandMode === 'task-notification') return 'other_agent';
  if (fields.isMeta === true || fields.promptSource === 'system') return 'client';
  return isSidechain ? 'parent_agent' : 'user';
}

function readDecision(record: JsonObject, callId: string, result: string): Observation[] {
  const { decision, reasonType } = objectOf(record.permissionDecision);
  if (reasonType !== 'classifier') return [];
  const flagged = decision === 'reject';
  const body = { kind: 'classifier_decision', call_id: callId, flagged, ...(flagged && { reason: result }) } as const;
  return [{ key: decisionKey(callId), body }];
}

export function readUser(record: JsonObject, reader: UserTextReader): Observation[] {
  const author = authorOf(record, record.isSidechain === true);
  return partsOf(objectOf(record.message).content).flatMap((part) => {
    const id = stringOf(part.tool_use_id);
    if (part.type === 'tool_result' && id) {
      const text = textsOf(part.content).join('\n');
      reader.noteResult(text);
      const result = observeBlock({ type: 'result', message: 0, id, text, isError: part.is_error === true });
      return [...result, ...readDecision(record, id, text)];
    }
    if (record.isMeta !== true) reader.expectNoSkill();
    return reader.read(stringOf(part.text) ?? '', author).map(observeText);
  });
}

export function readAssistant(record: JsonObject): Observation[] {
  if (record.isApiErrorMessage === true) return [];
  return partsOf(objectOf(record.message).content).flatMap((part) => {
    const id = stringOf(part.id);
    if (part.type === 'tool_use' && id) {
      return observeBlock({ type: 'call', message: 0, id, name: stringOf(part.name) ?? '', input: part.input });
    }
    return observeBlock({ type: 'text', message: 0, role: 'assistant', text: stringOf(part.text) ?? '' });
  });
}

/** For older clients, which do not record the text that they made of an attachment. */
function readUnrendered(attachment: JsonObject): TextBody[] {
  const memory = (file: unknown): TextBody[] =>
    unrequested('memory_file', stringOf(objectOf(file).content) ?? '', stringOf(objectOf(file).path));
  switch (attachment.type) {
    case 'file': {
      const { content } = objectOf(objectOf(attachment.content).file);
      return unrequested('attached_file', stringOf(content) ?? '', stringOf(attachment.filename));
    }
    case 'nested_memory':
      return memory(attachment.content);
    case 'instructions':
      return listOf(attachment.files).flatMap(memory);
    case 'hook_additional_context':
    case 'hook_success':
      return unrequested('hook_output', [attachment.content].flat().filter(stringOf).join('\n'));
    default:
      return [];
  }
}

export function readAttachment(record: JsonObject, reader: UserTextReader): Observation[] {
  const attachment = objectOf(record.attachment);
  if (attachment.type === 'queued_command') {
    const author = authorOf(attachment, record.isSidechain === true);
    reader.expectNoSkill();
    return reader.read(textsOf(attachment.prompt).join('\n'), author).map(observeText);
  }
  const rendered = listOf(record.rendered).flatMap((message) => textsOf(objectOf(message).content));
  const bodies = rendered.length ? rendered.flatMap((text) => reader.read(text, 'client')) : readUnrendered(attachment);
  return bodies.map(observeText);
}

export function readSystem(record: JsonObject, reader: UserTextReader): Observation[] {
  if (record.subtype !== 'local_command') return [];
  reader.expectNoSkill();
  const text = stringOf(record.content) ?? '';
  return reader.read(text, text.startsWith('<command-') ? 'user' : 'client').map(observeText);
}
