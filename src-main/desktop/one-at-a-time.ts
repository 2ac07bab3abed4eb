import { messageOf } from '../../src-shared/errors.ts';
import { printProblem } from '../cli/output.ts';

/** However often it is asked for while it runs, `task` runs once more. A burst of changes then costs two runs. */
export function oneAtATime(task: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  async function drain(): Promise<void> {
    running = true;
    while (wanted) {
      wanted = false;
      await task().catch((error: unknown) => printProblem(messageOf(error)));
    }
    running = false;
  }
  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
