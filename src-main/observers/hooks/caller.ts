export const PID_HEADER = 'x-ember-agent-pid';

/** Set by the launcher when it has to start a newer Node, and so stands between the agent and this process. */
export const CALLER_VARIABLE = 'EMBER_CALLER_PID';

export const callerPid = (): number => Number(process.env[CALLER_VARIABLE]) || process.ppid;
