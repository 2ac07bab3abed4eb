import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { LoneJudge } from '../../src-main/host/lone-judge.ts';
import { tempDir } from '../support/temp.ts';

/** A throwaway home with these files in its data folder, and no monitor. Each call is judged afresh, as by a hook. */
export function loneIn(files) {
  const home = tempDir();
  const [dataDir, cwd] = [path.join(home, '.ember/agent-monitor'), path.join(home, 'project')];
  mkdirSync(cwd);
  const save = (name, content) => {
    mkdirSync(path.dirname(path.join(dataDir, name)), { recursive: true });
    writeFileSync(path.join(dataDir, name), content);
  };
  for (const [name, content] of Object.entries(files)) save(name, content);
  const problems = [];
  const stops = (command) => {
    const source = {
      session: { id: crypto.randomUUID(), agent: 'claude-code', cwd },
      observer: 'hook',
      stage: 'pending',
    };
    const body = { kind: 'tool_call', call_id: 'c1', tool: 'Bash', input: { command } };
    const lone = new LoneJudge({ dataDir, home, onProblem: (line) => problems.push(line) });
    return (
      lone.judge(source as never, (intake) => intake.submit(source as never, { key: 'c1', body } as never)).action ===
      'deny'
    );
  };
  return { home, cwd, dataDir, save, stops, problems };
}
