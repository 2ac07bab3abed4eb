import { messageOf } from '../../src-shared/errors.ts';
import { type Method, type MonitorApi, PARAMS } from '../../src-shared/monitor-api.ts';

export type Reply = { result: unknown } | { error: string };

const isMethod = (name: unknown): name is Method => typeof name === 'string' && Object.hasOwn(PARAMS, name);

/** The edge of every transport: checks a call from another process, makes it, and never throws. */
export async function dispatch(api: MonitorApi, method: unknown, params: unknown): Promise<Reply> {
  if (!isMethod(method)) return { error: 'no such method' };
  const parsed = PARAMS[method].safeParse(params ?? {});
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    return { error: [method, ...(issue?.path ?? []), issue?.message].join(': ') };
  }
  try {
    return { result: await api.call(method, parsed.data) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}
