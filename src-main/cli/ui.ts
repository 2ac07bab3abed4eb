import type { Command } from 'commander';
import { attachOrHost } from '../host/attach-or-host.ts';
import { servePage } from '../control/page-server.ts';
import { keepHeapLean } from '../host/lean-heap.ts';
import { hostOptions, untilInterrupted } from './host.ts';
import { type MonitorFlags, withJson, withMonitorFlags } from './options.ts';
import { printJson, printLine } from './output.ts';

export function registerUi(program: Command): void {
  withJson(withMonitorFlags(program.command('ui')))
    .description("serve the window's page to a browser, starting the monitor if none is running")
    .action(async ({ json, ...flags }: MonitorFlags & { json?: boolean }) => {
      const interrupted = untilInterrupted();
      const monitor = await attachOrHost({ ...hostOptions(), ...flags });
      try {
        keepHeapLean(monitor.api);
        const page = await servePage(monitor.api);
        if (json) printJson({ url: page.url });
        else printLine(page.url);
        await interrupted;
        await page.close();
      } finally {
        await monitor.close();
      }
    });
}
