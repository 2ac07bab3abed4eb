import type { ImportProgress } from '../../../src-shared/monitor-api.ts';
import type { Agent } from '../../agents/agent.ts';
import { ChangeFinder } from './changes.ts';
import { Follower, type FollowOptions } from './follower.ts';
import { importHistory } from './history.ts';

export interface WatchOptions extends FollowOptions {
  agents: readonly Agent[];
  env: NodeJS.ProcessEnv;
  /** Given until recent history has been imported once. Null means that the import is complete. */
  onImport?(progress: ImportProgress | null): void;
}

export interface TranscriptWatcher {
  /** Reads what has been written so far, then stops. */
  close(): Promise<void>;
}

/** Follows each agent's transcripts as they are written. The first start also imports recent history. */
export function watchTranscripts(options: WatchOptions): TranscriptWatcher {
  const startedAt = Date.now();
  const roots = options.agents.flatMap(({ transcripts }) => {
    if (!transcripts) return [];
    const follower = new Follower(transcripts, options, startedAt);
    const root = transcripts.root(options.home, options.env);
    const finder = new ChangeFinder({
      root,
      startedAt,
      resumes: (file) => options.cursors.get(file) !== undefined,
      onChange: (file) => follower.follow(file),
      onProblem: (line) => options.onProblem(line),
    });
    return [{ root, finder, follower, read: (file: string) => follower.read(file) }];
  });

  const stop = new AbortController();
  const onImport = options.onImport?.bind(options);
  const importing = onImport && importHistory(roots, stop.signal, onImport).then((done) => done && onImport(null));

  let closing: Promise<unknown> | undefined;
  return {
    async close() {
      stop.abort();
      closing ??= Promise.all(roots.map(({ finder, follower }) => finder.close().then(() => follower.drain())));
      await closing;
      await importing;
    },
  };
}
