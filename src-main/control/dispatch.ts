import { messageOf } from '../../src-shared/errors.ts';
import { type Method, type MonitorApi, PARAMS, type Params } from '../../src-shared/monitor-api.ts';
import type { ServedApi } from './handlers.ts';

export type Reply = { result: unknown } | { error: string };

const isMethod = (name: unknown): name is Method => typeof name === 'string' && Object.hasOwn(PARAMS, name);

/** The edge of every transport: checks a call from another process, makes it, and never throws. */
async function checked<Answer>(
  method: unknown,
  params: unknown,
  call: (method: Method, params: Params<Method>) => Promise<Answer>,
): Promise<Answer | { error: string }> {
  if (!isMethod(method)) return { error: 'no such method' };
  const parsed = PARAMS[method].safeParse(params ?? {});
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    return { error: [method, ...(issue?.path ?? []), issue?.message].join(': ') };
  }
  try {
    return await call(method, parsed.data);
  } catch (error) {
    return { error: messageOf(error) };
  }
}

export const dispatch = (api: MonitorApi, method: unknown, params: unknown): Promise<Reply> =>
  checked(method, params, async (...call) => ({ result: await api.call(...call) }));

/** The same for a transport that sends JSON. */
export const dispatchForJson = (
  api: ServedApi,
  method: unknown,
  params: unknown,
): Promise<Reply | { json: Uint8Array }> =>
  checked(method, params, async (...call) => {
    const json = api.callForJson?.(...call);
    return json ? { json: await json } : { result: await api.call(...call) };
  });
