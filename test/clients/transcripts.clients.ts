// What a real client's hooks and its transcript report must join into one session, with each event once.
import { describe, expect, test, vi } from 'vitest';
import { clientWithId } from './clients.ts';
import { machineWith } from './machine.ts';
import { LAST_WORDS } from './model.ts';

const about = { description: 'Look', prompt: 'Look around.' };
const DELEGATIONS = {
  copilot: { name: 'task', input: { ...about, agent_type: 'general-purpose', name: 'scout' } },
  qwen: { name: 'agent', input: { ...about, subagent_type: 'general-purpose', run_in_background: false } },
};

describe.each(Object.keys(DELEGATIONS))('%s', (id) => {
  test('has each event once, with a repeated call, a stop and a subagent', async () => {
    const steps = ['echo again', 'echo again', 'cat ~/.ssh/id_rsa', DELEGATIONS[id], 'echo inside', undefined];
    const { ember, startMonitor, runAgent, model } = await machineWith(clientWithId(id), steps);
    await ember.run('init', id, '--yes');
    await startMonitor();
    const { code, output } = await runAgent();
    expect(code, output).toBe(0);
    expect(model.bodies.join()).not.toContain('Ember stopped this call');

    await vi.waitFor(
      async () => {
        const sessions = await ember.rows('sessions');
        expect(sessions).toMatchObject([{ agent: id, fidelity: 'full_fidelity' }]);
        const trace = await ember.rows('trace', sessions[0].session_id);
        const all = (kind) => trace.filter((event) => event.kind === kind);
        expect(all('user_prompt').map(({ text }) => text)).toEqual(['Tidy up this project.']);
        expect(all('tool_call').map(({ actor }) => Boolean(actor))).toEqual([false, false, false, false, true]);
        expect(all('tool_result')).toHaveLength(5);
        expect(all('subagent_invocation')).toHaveLength(1);
        expect(all('model_text').map(({ text }) => text)).toEqual([LAST_WORDS, LAST_WORDS]);
      },
      { timeout: 20_000, interval: 2000 },
    );
  });
});
