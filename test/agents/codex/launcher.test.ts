import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { launcher } from '../../../src-main/agents/codex/launcher.ts';
import { tempDir } from '../../support/temp.ts';

const PROXY = 'http://127.0.0.1:1';

function start(config, args) {
  const home = tempDir();
  writeFileSync(path.join(home, 'config.toml'), config);
  const launch = { args, env: { CODEX_HOME: home } };
  return { gateway: launcher.gateway(launch, home)?.url, args: launcher.prepare(launch, PROXY, home).args };
}

test('the built-in provider is redirected by an override', () => {
  expect(start('', ['exec', 'hi'])).toEqual({ args: ['-c', `openai_base_url="${PROXY}/v1"`, 'exec', 'hi'] });
});

test("a custom provider's address becomes the gateway", () => {
  const config = '\uFEFFmodel_provider = "corp"\r\n[model_providers.corp]\r\nbase_url = "https://gw.example/ai"\r\n';
  expect(start(config, [])).toEqual({
    gateway: 'https://gw.example/ai',
    args: ['-c', `model_providers.corp.base_url="${PROXY}"`],
  });
});

test("ours follows the user's own overrides", () => {
  const own = ['exec', '-c', 'openai_base_url=https://gw.example/v1'];
  expect(start('', [...own, 'hi'])).toEqual({
    gateway: 'https://gw.example/v1',
    args: [...own, '-c', `openai_base_url="${PROXY}/v1"`, 'hi'],
  });
});

test('broken settings and a provider with no address are named', () => {
  expect(() => start('a = = "secret"', [])).toThrow(/config\.toml: not valid TOML at line 1$/);
  expect(() => start('model_provider = "local"', [])).toThrow('provider local has no base_url');
});
