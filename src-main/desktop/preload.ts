import { contextBridge, ipcRenderer } from 'electron';
import type { DesktopBridge } from '../../src-shared/desktop-bridge.ts';
import type { Change } from '../../src-shared/monitor-api.ts';
import { CHANNELS } from './channels.ts';

const findingListeners = new Set<(findingId: string) => void>();
// A notification can be clicked before the page listens.
let unopenedFinding: string | undefined;

ipcRenderer.on(CHANNELS.openFinding, (_event, findingId: string) => {
  if (findingListeners.size === 0) unopenedFinding = findingId;
  for (const listener of findingListeners) listener(findingId);
});

const bridge: DesktopBridge = {
  invoke: (method, params) => ipcRenderer.invoke(CHANNELS.invoke, method, params),
  onChange(listener) {
    // The event stays here: it would hand the page ipcRenderer itself.
    const relay = (_event: unknown, change: Change): void => listener(change);
    ipcRenderer.on(CHANNELS.change, relay);
    return () => void ipcRenderer.off(CHANNELS.change, relay);
  },
  onOpenFinding(listener) {
    findingListeners.add(listener);
    if (unopenedFinding) listener(unopenedFinding);
    unopenedFinding = undefined;
    return () => void findingListeners.delete(listener);
  },
};

contextBridge.exposeInMainWorld('ember', bridge);
