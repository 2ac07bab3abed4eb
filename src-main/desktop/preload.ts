import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge } from '../../src-shared/desktop-bridge.ts';
import type { Change } from '../../src-shared/monitor-api.ts';
import { CHANNELS } from './channels.ts';

/** Passes on the ids that arrive on a channel. The last one is kept, since a notification can be clicked before the page listens. */
function idsFrom(channel: string): (listener: (id: string) => void) => () => void {
  const listeners = new Set<(id: string) => void>();
  let unopened: string | undefined;
  ipcRenderer.on(channel, (_event, id: string) => {
    if (listeners.size === 0) unopened = id;
    for (const listener of listeners) listener(id);
  });
  return (listener) => {
    listeners.add(listener);
    if (unopened) listener(unopened);
    unopened = undefined;
    return () => void listeners.delete(listener);
  };
}

const bridge: DesktopBridge = {
  invoke: (method, params) => ipcRenderer.invoke(CHANNELS.invoke, method, params),
  onChange(listener) {
    // The event stays here: it would hand the page ipcRenderer itself.
    const relay = (_event: unknown, change: Change): void => listener(change);
    ipcRenderer.on(CHANNELS.change, relay);
    return () => void ipcRenderer.off(CHANNELS.change, relay);
  },
  onOpenFinding: idsFrom(CHANNELS.openFinding),
  onOpenSnapshot: idsFrom(CHANNELS.openSnapshot),
};

contextBridge.exposeInMainWorld('ember', bridge);
