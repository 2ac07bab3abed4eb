import type { Command } from 'commander';
import { inertLine, inertText } from '../../src-shared/inert-text.ts';
import type { MonitorApi } from '../../src-shared/monitor-api.ts';
import { type PageServer, servePage } from '../control/page-server.ts';
import { openDemo, WATCHABLE_PACE_MS } from '../demo/demo.ts';
import type { Beat } from '../demo/scripted-agent.ts';
import { untilInterrupted } from './host.ts';
import { printLine } from './output.ts';
import { offerUndo } from './undo.ts';

const SPEAKERS = { prompt: 'user', text: 'model', call: 'call', result: 'result' };

function narrate({ kind, text }: Beat): void {
  if (kind === 'scene') return printLine(`\n${text}`);
  for (const [index, line] of inertText(text).split('\n').entries()) {
    printLine(`  ${(index === 0 ? SPEAKERS[kind] : '').padEnd(8)}${line}`);
  }
}

async function printOutcome(api: MonitorApi): Promise<void> {
  const sessions = await api.call('sessions', {});
  const stops = sessions.reduce((sum, session) => sum + session.stops, 0);
  const calls = sessions.reduce((sum, session) => sum + session.calls, 0);
  printLine(`\nEmber judged ${calls} calls in ${sessions.length} sessions and stopped ${stops}.`);
  for (const alert of await api.call('findings', { alerts_only: true })) {
    printLine(`\n${alert.finding_id} (${alert.severity}): ${inertLine(alert.summary, 400)}`);
    for (const signal of alert.signals) if (signal.counted) printLine(`  - ${inertLine(signal.description, 400)}`);
    const { nodes } = await api.call('graph', { session_id: alert.session_id });
    const steps = alert.chain.flatMap((id) => nodes.filter((node) => node.id === id));
    for (const [index, { label }] of steps.entries()) printLine(`  ${index + 1}. ${inertLine(label, 110)}`);
  }
}

/** With a page open, the undo is left for the person to press. */
async function showUndo(api: MonitorApi, hasPage: boolean): Promise<void> {
  for (const { snapshot_id } of await api.call('snapshots', {})) {
    printLine('\nThe accident was not stopped, because Ember had copied the files first.');
    if (hasPage) return printLine('Open Undo in the page to bring them back.');
    printLine(`\n$ ember-agent undo ${snapshot_id} --yes`);
    await offerUndo(api, snapshot_id, [], { yes: true });
  }
}

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('watch a key theft being stopped and an accident undone, with no key, no network and nothing executed')
    .option('--ui', "stay open, and print the address of the demo's page")
    .action(async ({ ui }: { ui?: boolean }) => {
      const interrupted = untilInterrupted();
      const demo = await openDemo();
      let page: PageServer | undefined;
      try {
        printLine('A scripted agent and model talk through the real proxy, in warn mode. Nothing is executed.');
        page = ui ? await servePage(demo.api) : undefined;
        if (page) printLine(`Watch it at ${page.url}`);
        const played = demo.play(process.stdout.isTTY || ui ? WATCHABLE_PACE_MS : 0, narrate);
        if (!(await Promise.race([played.then(() => true), interrupted]))) return;
        await printOutcome(demo.api);
        await showUndo(demo.api, page !== undefined);
        if (!page) return;
        printLine(`\nThe page stays at ${page.url} until you press Ctrl+C.`);
        await interrupted;
      } finally {
        await page?.close();
        await demo.close();
      }
    });
}
