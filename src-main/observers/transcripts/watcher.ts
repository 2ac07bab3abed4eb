import type { Agent } from '../../agents/agent.ts';
import { ChangeFinder } from './changes.ts';
import { Follower, type FollowOptions } from './follower.ts';

export interface WatchOptions extends FollowOptions {
  agents: readonly Agent[];
  env: NodeJS.ProcessEnv;
}

export interface TranscriptWatcher {
  /** Reads what has been written so far, then stops. */
  close(): Promise<void>;
}

/** Follows each agent's transcripts as they are written. Old files that never change are left to `scan`. */
export function watchTranscripts(options: WatchOptions): TranscriptWatcher {
  const startedAt = Date.now();
  const roots = options.agents.flatMap(({ transcripts }) => {
    if (!transcripts) return [];
    const follower = new Follower(transcripts, options, startedAt);
    const finder = new ChangeFinder({
      root: transcripts.root(options.home, options.env),
      startedAt,
      resumes: (file) => options.cursors.get(file) !== undefined,
      onChange: (file) => follower.follow(file),
      onProblem: (line) => options.onProblem(line),
    });
    return [{ finder, follower }];
  });

  let closing: Promise<unknown> | undefined;
  return {
    async close() {
      closing ??= Promise.all(roots.map(({ finder, follower }) => finder.close().then(() => follower.drain())));
      await closing;
    },
  };
}
