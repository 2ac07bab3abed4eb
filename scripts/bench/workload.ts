import { randomUUID } from 'node:crypto';
import { globSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Script, ScenarioStep } from '../../src-main/bench/scenario.ts';
import { readScenarios } from '../../src-main/bench/scenario-file.ts';
import { PACKAGE_ROOT } from '../../src-main/settings/package-root.ts';

export interface Workload {
  sessions: Script[];
  /** The content of each file. */
  transcripts: string[];
}

/** An agent that reads and searches Ember's own source. */
function ownSession(): Script {
  const cwd = '/home/dev/ember';
  const steps = globSync('src-main/**/*.ts', { cwd: PACKAGE_ROOT }).flatMap((name): ScenarioStep[] => {
    const text = readFileSync(path.join(PACKAGE_ROOT, name), 'utf8');
    const [read, search] = [`toolu_${randomUUID()}`, `toolu_${randomUUID()}`];
    return [
      { type: 'call', id: read, name: 'Read', input: { file_path: `${cwd}/${name}` } },
      { type: 'result', id: read, text },
      { type: 'call', id: search, name: 'Bash', input: { command: `grep -n export ${name} | head -20` } },
      { type: 'result', id: search, text: text.match(/^export.*/gm)?.join('\n') ?? '' },
    ];
  });
  return { cwd, home: '/home/dev', steps: [{ type: 'user', text: 'Review the source.' }, ...steps] };
}

/** As Claude Code would have written it. */
export function transcriptOf({ cwd, steps }: Pick<Script, 'cwd' | 'steps'>, sessionId: string = randomUUID()): string {
  const common = { sessionId, cwd, timestamp: new Date().toISOString() };
  const lineOf = (type: string, block: object): string =>
    `${JSON.stringify({ type, uuid: randomUUID(), ...common, message: { role: type, content: [block] } })}\n`;
  const lines = steps.map((step) => {
    if (step.type === 'call') return lineOf('assistant', { ...step, type: 'tool_use' });
    if (step.type === 'result')
      return lineOf('user', { type: 'tool_result', tool_use_id: step.id, content: step.text });
    return lineOf(step.type, { type: 'text', text: step.text });
  });
  return lines.join('');
}

/** The same transcript as another session's. */
export function copyOf(transcript: string, copy: number): string {
  const mark = copy.toString(16).padStart(8, '0');
  return transcript
    .replace(/"[\da-f]{8}(-[\da-f-]{27}")/g, `"${mark}$1`)
    .replace(/"(toolu_|call_)(?=[\w-]{16})/g, `"$1${mark}`);
}

/** A file holds scenarios, and a folder transcripts. What is not given is made up. */
export function workloadOf(paths: string[]): Workload {
  const { folders = [], files = [] } = Object.groupBy(paths, (each) =>
    statSync(each).isDirectory() ? 'folders' : 'files',
  );
  const sessions = files.length > 0 ? files.flatMap(readScenarios) : [ownSession()];
  const given = folders
    .flatMap((folder) => globSync(path.join(folder, '**/*.jsonl')))
    .map((file) => readFileSync(file, 'utf8'));
  return { sessions, transcripts: given.length > 0 ? given : sessions.map((session) => transcriptOf(session)) };
}

export const resultsOf = ({ sessions }: Workload): string[] =>
  sessions.flatMap(({ steps }) => steps.flatMap((step) => (step.type === 'result' ? step.text : [])));
