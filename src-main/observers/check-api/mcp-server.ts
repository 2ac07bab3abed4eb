import path from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import * as z from 'zod';
import { checkStep, type StepAnswer, type StepReport } from '../../../src-shared/steps.ts';
import { adviceOf, checkOf } from './advice.ts';

/** Offers the command check as an MCP tool, on this process's standard streams. */
export async function serveCheckTool(
  version: string,
  report: (report: StepReport) => Promise<StepAnswer>,
): Promise<void> {
  const server = new McpServer({ name: 'ember-agent-monitor', version });
  const tool = {
    description: 'Says whether a shell command is safe to run: allow, review or deny. It does not run the command.',
    inputSchema: {
      command: checkStep.shape.command.describe('The shell command'),
      cwd: z.string().optional().describe('The project folder that it would run in'),
    },
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
  server.registerTool('check_command', tool, async ({ command, cwd = '.' }) => {
    const { decision, reason, case_id } = adviceOf(await report(checkOf(command, path.resolve(cwd))));
    const advice = { decision, reason, case_id };
    return { content: [{ type: 'text', text: JSON.stringify(advice) }], structuredContent: advice };
  });
  await server.connect(new StdioServerTransport());
}
