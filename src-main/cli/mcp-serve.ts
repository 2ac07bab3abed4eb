import type { Command } from 'commander';
import { StepClient } from '../host/step-client.ts';
import { hostOptions } from './host.ts';
import { printProblem } from './output.ts';

export function registerMcpServe(program: Command): void {
  program
    .command('mcp-serve')
    .description('offer the command check as an MCP tool, on stdio')
    .action(async () => {
      const { serveCheckTool } = await import('../observers/check-api/mcp-server.ts');
      const client = new StepClient({ ...hostOptions(), onProblem: printProblem });
      await serveCheckTool(program.version() ?? '', (report) => client.report(report));
    });
}
