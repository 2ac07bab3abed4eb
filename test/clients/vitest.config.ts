import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/clients/*.clients.ts'], testTimeout: 180_000, fileParallelism: false, reporters: 'verbose' },
});
