// A client's own terminal interface, in a tmux server that belongs to one test.
import { execFileSync, spawnSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, vi } from 'vitest';

export const NO_TMUX = spawnSync('tmux', ['-V']).status !== 0 && !process.env.CI;

/** Answers the questions that Claude Code asks at its first start. */
export function skipOnboarding({ write, cwd, env }) {
  const state = {
    hasCompletedOnboarding: true,
    bypassPermissionsModeAccepted: true,
    customApiKeyResponses: { approved: [env.ANTHROPIC_API_KEY], rejected: [] },
    projects: { [cwd]: { hasTrustDialogAccepted: true } },
  };
  write('.claude.json', JSON.stringify(state));
}

export function openTerminal({ cwd, env }, command) {
  const socket = path.join(env.TMPDIR, 'tmux.sock');
  const tmux = (...args) => execFileSync('tmux', ['-u', '-S', socket, ...args], { cwd, env, encoding: 'utf8' });
  tmux('new-session', '-d', '-x', '400', '-y', '80', ...command);
  onTestFinished(() => void spawnSync('tmux', ['-S', socket, 'kill-server'], { env }));
  const screen = () => tmux('capture-pane', '-p', '-J');
  const shows = (text) => vi.waitFor(() => expect(screen()).toMatch(text), { timeout: 60_000, interval: 250 });

  /** A dialog ignores keys for a moment after it opens. */
  async function choose(key) {
    await sleep(1000);
    tmux('send-keys', key);
  }
  return { screen, shows, choose };
}
