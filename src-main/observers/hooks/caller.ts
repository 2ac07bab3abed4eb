export const PID_HEADER = 'x-ember-agent-pid';
export const DELIVERY_HEADER = 'x-ember-delivery';

/**
 * An id for one report, whether it reaches the log through the monitor or the spool. It need not be secret, so it
 * avoids `node:crypto`, which is slow to load.
 */
export const newDelivery = (): string => [Date.now(), process.pid, Math.random().toString(36).slice(2)].join('-');

/** Set by the launcher when it has to start a newer Node, and so stands between the agent and this process. */
export const CALLER_VARIABLE = 'EMBER_CALLER_PID';

export const callerPid = (): number => Number(process.env[CALLER_VARIABLE]) || process.ppid;
