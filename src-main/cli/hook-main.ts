import { runHook } from './run-hook.ts';

void runHook(process.argv[3]).then((code) => (process.exitCode = code));
