// Jobs that crash, hang or throw, for the pool's tests.
import { existsSync, writeFileSync } from 'node:fs';
import { UserError } from '../../src-shared/errors.ts';
import { serveJobs } from '../../src-main/workers/serve.ts';

serveJobs({
  double: (number) => number * 2,
  crash: () => process.exit(1),
  crashOnce(marker) {
    if (existsSync(marker)) return 'done';
    writeFileSync(marker, '');
    return process.exit(1);
  },
  hang() {
    for (;;);
  },
  refuse() {
    throw new UserError('no such thing');
  },
});
