export const PID_HEADER = 'x-ember-agent-pid';
export const DELIVERY_HEADER = 'x-ember-delivery';

/** Names one report, whichever way it reaches the log. It is no secret, and loading `node:crypto` takes time. */
export const newDelivery = (): string => [Date.now(), process.pid, Math.random().toString(36).slice(2)].join('-');

/** Set by the launcher when it has to start a newer Node, and so stands between the agent and this process. */
export const CALLER_VARIABLE = 'EMBER_CALLER_PID';

export const callerPid = (): number => Number(process.env[CALLER_VARIABLE]) || process.ppid;
