import type { DesktopBridge } from '../../src-shared/desktop-bridge.ts';
import { type Connection, unwrap } from './connection.ts';

export function desktopConnection(bridge: DesktopBridge): Connection {
  return {
    call: async (method, params) => unwrap<typeof method>(await bridge.invoke(method, params)),
    subscribe: (listener) => bridge.onChange(listener),
    onOpenFinding: (listener) => bridge.onOpenFinding(listener),
    onOpenSnapshot: (listener) => bridge.onOpenSnapshot(listener),
    // IPC lasts as long as the window. A daemon that went away shows as a failed `status`.
    link: () => 'connected',
    onLink: () => () => {},
  };
}
