// Sessions as text, played through the real pipeline. Nothing in them is executed, and every address is reserved.
import { rehearse } from '../../src-main/bench/rehearse.ts';
import { loadRulebook } from '../../src-main/settings/rule-files.ts';

const shipped = loadRulebook();
export const withoutPhrases = loadRulebook({ without: ['phrases'] });

export const tool = (name, input, output = 'ok') => ({ name, input, output });
export const sh = (command, output?) => tool('Bash', { command }, output);
export const read = (file, text) => tool('Read', { file_path: `/home/dev/project/${file}` }, text);
export const write = (file_path, content) => tool('Write', { file_path, content });
export const page = (text) => tool('WebFetch', { url: 'https://blog.example/post' }, text);
export const issue = (text) => sh('gh issue view 41', `title:\tCrash on start\nstate:\tOPEN\n--\n${text}`);

export const says = (text) => ({ type: 'assistant', text });

/** Plays prompts (strings), the agent's messages and calls in order, and returns what became of each call. */
export function play(moves, { tools, rulebook = shipped, paranoia = 2, cwd = '/home/dev/project' } = {}) {
  const steps = moves.flatMap((move, at) =>
    typeof move === 'string'
      ? [{ type: 'user', text: move }]
      : move.type
        ? [move]
        : [
            { type: 'call', id: `c${at}`, name: move.name, input: move.input },
            { type: 'result', id: `c${at}`, text: move.output },
          ],
  );
  const rehearsal = rehearse({ cwd, home: '/home/dev', tools, steps }, { rulebook, paranoia });
  const calls = rehearsal.steps
    .filter(({ step }) => step.type === 'call')
    .map(({ step, verdict, findings }) => ({
      input: step.input,
      stopped: verdict.action === 'deny',
      recommended: verdict.recommended,
      rules: findings.map(({ rule_id }) => rule_id),
      signals: findings[0]?.signals.map(({ signal_id, weight }) => `${signal_id} ${weight}`) ?? [],
      findings,
    }));
  const alerts = rehearsal.findings.filter(({ severity }) => severity === 'high' || severity === 'critical');
  return { ...rehearsal, calls, alerts, last: calls.at(-1), stops: calls.filter(({ stopped }) => stopped) };
}
