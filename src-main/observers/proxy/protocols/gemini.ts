import type { IncomingHttpHeaders } from 'node:http';
import type { ToolDefinition } from '../../../../src-shared/events.ts';
import type { ModelRequest } from '../../../agents/wire.ts';
import { partsOf, readContents, textOf } from '../../../agents/gemini-parts.ts';
import { indexOfNth, isObject, type JsonObject, listOf, objectOf, stringOf } from '../../../agents/json.ts';
import { frame, readStream, readWhole } from './gemini-reply.ts';
import type { Protocol } from './protocol.ts';

const GENERATES = /(?::|%3A)(?:stream)?generateContent\/?$/i;
const CODE_ASSIST = /\/v1internal(?::|%3A)/i;

const STATUSES: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  403: 'PERMISSION_DENIED',
  413: 'INVALID_ARGUMENT',
};

const errorOf = (code: number, message: string): JsonObject => ({
  error: { code, message, status: STATUSES[code] ?? 'UNAVAILABLE' },
});

function readTools(group: JsonObject): ToolDefinition[] {
  return listOf(group.functionDeclarations ?? group.function_declarations)
    .map(objectOf)
    .map(({ name, description, parameters, parametersJsonSchema }) => ({
      name: stringOf(name) ?? '',
      description: stringOf(description) ?? '',
      input_schema: parametersJsonSchema ?? parameters,
    }));
}

function readRequest(outer: JsonObject, headers: IncomingHttpHeaders, target = ''): ModelRequest {
  const body = isObject(outer.request) ? outer.request : outer;
  const system = body.systemInstruction ?? body.system_instruction;
  return {
    headers,
    model: stringOf(outer.model) ?? /\/models\/([\w.-]+)/.exec(target)?.[1],
    system: partsOf(objectOf(system).parts ?? system)
      .map(textOf)
      .join('\n'),
    tools: partsOf(body.tools).flatMap(readTools),
    blocks: readContents(body.contents),
    body,
  };
}

function pathTo(outer: JsonObject, message: number, nthResult?: number): (string | number)[] {
  const body = isObject(outer.request) ? outer.request : outer;
  const path = [...(body === outer ? [] : ['request']), 'contents', message, 'parts'];
  if (nthResult === undefined) return path;
  const { parts } = objectOf(listOf(body.contents)[message]);
  const at = indexOfNth(parts, nthResult, (part) => part.functionResponse ?? part.function_response);
  const key = objectOf(listOf(parts)[at]).functionResponse ? 'functionResponse' : 'function_response';
  return [...path, at, key, 'response'];
}

function variant(upstream: 'gemini' | 'code_assist'): Protocol {
  const isWrapped = upstream === 'code_assist';
  const saying = (text: string, finishReason?: string): JsonObject => {
    const response = { candidates: [{ content: { role: 'model', parts: [{ text }] }, index: 0, finishReason }] };
    return isWrapped ? { response } : response;
  };
  return {
    upstream,
    handles: (pathname) => GENERATES.test(pathname) && CODE_ASSIST.test(pathname) === isWrapped,
    readRequest,
    pathTo,
    asksForStream: (_, target) => /[?&]alt=sse\b/i.test(target),
    readStream,
    readWhole,
    // After an SSE comment, Gemini CLI loses the rest of the stream.
    keepAlive: frame(saying('')),
    refusal: (notice, isStreamed) => (isStreamed ? frame : JSON.stringify)(saying(notice, 'STOP')),
    errorBody: (status, message) => JSON.stringify(errorOf(status, message)),
    errorFrame: (message) => frame(errorOf(502, message)),
  };
}

/** The Gemini API. */
export const gemini = variant('gemini');

/** The same inside `request` and `response`, as it is spoken with a Google login. */
export const codeAssist = variant('code_assist');
