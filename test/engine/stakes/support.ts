import { bash, call, openPipeline, prompt, result } from '../../support/pipeline.ts';

/** A session in the real pipeline. `run` gives the verdict on a command, with the effects and finding behind it. */
export function openSession({ cwd = '/home/dev/shop', gitBranch, ...options } = {}) {
  const rig = openPipeline({ mode: 'observe', ...options });
  Object.assign(rig.session, { cwd, gitBranch });
  rig.proxy(prompt('The tests fail. Have a look.'));
  let count = 0;
  const submit = (make, output, is_error) => {
    const id = `call-${++count}`;
    const { eventId, recommended } = rig.proxy(make(id));
    const answer = result(id, output);
    rig.proxy({ ...answer, body: { ...answer.body, is_error } });
    const summary = rig.findings().find((each) => each.event_id === eventId && each.leads)?.summary;
    const { facts } = JSON.parse(JSON.stringify(seen.get(eventId)));
    const environment = facts.effects?.findLast((effect) => effect.environment)?.environment;
    return { recommended, summary, facts, environment, isHeld: recommended === 'ask' || recommended === 'deny' };
  };
  const seen = new Map();
  rig.pipeline.context.options.audit = (subject) => void seen.set(subject.id, subject);
  return {
    ...rig,
    run: (command, output = '', isError = false) => submit((id) => bash(id, command), output, isError),
    use: (tool, input, output = '') => submit((id) => call(id, tool, input), output, false),
  };
}

export const lines = (text) => text.trim().split('\n');

export const hostClasses = ({ facts }) =>
  facts.effects.flatMap(({ operands }) => operands).find(({ role }) => role === 'host').classes ?? [];
