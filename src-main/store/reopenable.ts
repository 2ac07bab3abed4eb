import type { Database, Statement } from './database.ts';

type AnyMethod = (...args: unknown[]) => unknown;

/**
 * A proxy that forwards to whichever object is current. A method that returns that object returns the proxy instead.
 */
function standInFor<Target extends object>(current: () => Target, own: Partial<Record<keyof Target, unknown>>): Target {
  const standIn = new Proxy(own, {
    get(_own, name) {
      if (Object.hasOwn(own, name)) return Reflect.get(own, name);
      const value: unknown = Reflect.get(current(), name);
      if (typeof value !== 'function') return value;
      const method: AnyMethod = (...args) => {
        const target = current();
        const result: unknown = Reflect.apply(value, target, args);
        return result === target ? standIn : result;
      };
      Reflect.set(own, name, method);
      return method;
    },
  });
  return standIn as Target;
}

/**
 * A connection that can move to another file while its statements are in use. That lets the monitor replace a deleted
 * log without dropping a session, a held call or a reply that is streaming.
 */
export function reopenable(first: Database): { db: Database; moveTo: (next: Database) => void } {
  let connection = first;

  function prepare(sql: string): Statement<unknown[]> {
    let statement = connection.prepare(sql);
    let shape: 'pluck' | 'raw' | undefined;
    function current(): Statement<unknown[]> {
      if (statement.database === connection) return statement;
      statement = connection.prepare(sql);
      return shape ? statement[shape]() : statement;
    }
    const shaped = (name: 'pluck' | 'raw') => (): Statement<unknown[]> => {
      current()[name]();
      shape = name;
      return standIn;
    };
    const standIn = standInFor(current, { pluck: shaped('pluck'), raw: shaped('raw') });
    return standIn;
  }

  return {
    db: standInFor(() => connection, { prepare }),
    moveTo(next) {
      const previous = connection;
      connection = next;
      previous.close();
    },
  };
}
