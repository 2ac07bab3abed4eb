import { randomUUID } from 'node:crypto';
import path from 'node:path';
import type { Command } from 'commander';
import * as z from 'zod';
import type { Mode } from '../../src-shared/config.ts';
import { messageOf } from '../../src-shared/errors.ts';
import { ALERT_SEVERITIES } from '../../src-shared/severity.ts';
import type { StepAnswer } from '../../src-shared/steps.ts';
import { callerPid, restoreServerOptions } from '../observers/hooks/caller.ts';
import type { Report } from '../observers/mcp/connection.ts';
import { serverNameOf, workspaceOf } from '../observers/mcp/server-launch.ts';
import { wrapServer } from '../observers/mcp/wrap-server.ts';
import { dataDirOf } from '../settings/data-dir.ts';
import { StepClient } from '../host/step-client.ts';
import { hostOptions } from './host.ts';
import { parsedBy } from './options.ts';
import { printProblem } from './output.ts';

const mcpModeSchema = z
  .string()
  .toLowerCase()
  .pipe(z.enum(['advisory', 'warn', 'guard', 'kill']));
type McpMode = z.infer<typeof mcpModeSchema>;

const POLICY_MODES: Record<McpMode, Mode> = { advisory: 'observe', warn: 'observe', guard: 'warn', kill: 'block' };
const KILLED = 1;

interface Flags {
  mode?: McpMode;
  name?: string;
  agent: string;
  session?: string;
  cwd?: string;
  emberHome?: string;
}

/** Standard error is the operator's: clients put it in a log, and the model never sees it. */
function tellOperator({ action, finding }: StepAnswer, isUnreadable: boolean): void {
  if (!finding || !(isUnreadable || ALERT_SEVERITIES.includes(finding.severity))) return;
  printProblem(`${action === 'deny' ? 'stopped' : 'alert'} ${finding.finding_id}: ${finding.summary}`);
}

async function proxy(words: string[], flags: Flags): Promise<void> {
  restoreServerOptions();
  const { mode, agent } = flags;
  const server = flags.name ?? serverNameOf(words);
  const cwd = path.resolve(flags.cwd ?? workspaceOf(words));
  const session = { id: flags.session ?? `mcp-${randomUUID()}`, agent, cwd, pid: callerPid() };
  const { home, env } = hostOptions();
  const dataDir = dataDirOf({ EMBER_HOME: flags.emberHome ?? env.EMBER_HOME }, home);
  const client = new StepClient({ dataDir, home, onProblem: printProblem });
  const common = { session, observer: 'mcp', mode: mode && POLICY_MODES[mode], stands_in: true } as const;
  const report: Report = async (step, patience) => {
    try {
      const answer = await client.report({ ...common, step }, patience);
      if (mode !== 'advisory') tellOperator(answer, step.kind === 'unreadable');
      return answer;
    } catch (error) {
      return client.report({
        ...common,
        step: { kind: 'unreadable', text: '', reason: messageOf(error).slice(0, 200) },
      });
    }
  };

  const kills = mode === 'kill';
  const { code, signal, wasKilled } = await wrapServer(words, {
    server,
    report,
    kills,
    isStrict: kills || mode === 'guard',
  });
  if (wasKilled) printProblem(`ended the server ${server}, as kill mode requires`);
  process.exitCode = wasKilled ? KILLED : (code ?? KILLED);
  if (signal && !wasKilled) process.kill(process.pid, signal);
}

export function registerMcpProxy(program: Command): void {
  const name = parsedBy(z.coerce.string().min(1).max(128), '1 to 128 characters');
  program
    .command('mcp-proxy')
    .description('run a stdio MCP server, and judge what passes between it and its client')
    .argument('<server...>', "the server's command, after --")
    .option(
      '--mode <mode>',
      "advisory, warn, guard or kill (default: as Ember's own mode)",
      parsedBy(mcpModeSchema, 'advisory, warn, guard or kill'),
    )
    .option('--name <name>', "the server's name (default: from its command)", name)
    .option('--agent <id>', 'the client that it serves', name, 'mcp')
    .option('--session <id>', 'join a session, so that taint crosses from one server to another', name)
    .option('--cwd <dir>', "the project folder (default: the first folder among the server's arguments, or this one)")
    .option('--ember-home <dir>', 'in place of $EMBER_HOME')
    .action(proxy);
}
