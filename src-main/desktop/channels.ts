/** Every IPC channel between the main process and the window. */
export const CHANNELS = {
  invoke: 'ember:invoke',
  change: 'ember:change',
  openFinding: 'ember:open-finding',
  openSnapshot: 'ember:open-snapshot',
} as const;
