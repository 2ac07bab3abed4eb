import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { destinationOf } from '../../../src-main/observers/proxy/routing.ts';
import { upstreamsSchema } from '../../../src-shared/config.ts';
import { startTestMonitor } from '../../support/monitor.ts';
import { send, startScriptedModel } from '../../support/scripted-model.ts';
import { tempDir } from '../../support/temp.ts';

const BEARER = { authorization: 'Bearer dummy' };

test.each([
  ['/v1/messages?beta=true', {}, 'anthropic', {}, 'https://api.anthropic.com/v1/messages?beta=true'],
  ['/messages', {}, 'anthropic', {}, 'https://api.anthropic.com/v1/messages'],
  ['/v1/responses', BEARER, 'openai', {}, 'https://api.openai.com/v1/responses'],
  ['/v1/responses', { 'chatgpt-account-id': 'a' }, 'openai', {}, 'https://chatgpt.com/backend-api/codex/responses'],
  [
    '/v1/models',
    { ...BEARER, 'chatgpt-account-id': 'a' },
    undefined,
    {},
    'https://chatgpt.com/backend-api/codex/models',
  ],
  ['/v1/alpha/search', BEARER, undefined, {}, 'https://api.openai.com/v1/alpha/search'],
  ['/v1/models', { ...BEARER, 'anthropic-version': '1' }, undefined, {}, 'https://api.anthropic.com/v1/models'],
  ['/v1beta/models', {}, undefined, {}, 'https://generativelanguage.googleapis.com/v1beta/models'],
  ['/v1internal:countTokens', BEARER, undefined, {}, 'https://cloudcode-pa.googleapis.com/v1internal:countTokens'],
  ['/v1/responses', {}, 'openai', { openai: 'http://localhost:11434/v1/' }, 'http://localhost:11434/v1/responses'],
  ['/v1/messages', {}, 'anthropic', { anthropic: 'https://gate.example/llm' }, 'https://gate.example/llm/v1/messages'],
])('%s with %j (%s, %j) is addressed to %s', (target, headers, provider, configured, url) => {
  const { base, path } = destinationOf(target, headers, provider, upstreamsSchema.parse(configured));
  expect(base.origin + path).toBe(url);
});

async function portOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return server.address().port;
}

/** A company proxy on loopback. Whatever host it is asked for, it leads to our own TLS server. */
async function companyNetwork() {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(tempDir(), name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=gate'.split(' ');
  const names = ['-addext', 'subjectAltName=DNS:gate.example'];
  execFileSync('openssl', [...request, ...names, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const tls = { key: readFileSync(key), cert: readFileSync(cert) };
  const gateway = await portOf(https.createServer(tls, (_, response) => response.end('from the gateway')));
  const tunnels = [];
  const proxy = http.createServer().on('connect', ({ url }, client) => {
    tunnels.push(url);
    const inner = net.connect(gateway, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client
      .on('error', () => inner.destroy())
      .pipe(inner.on('error', () => client.destroy()))
      .pipe(client);
  });
  return { cert, tunnels, env: { HTTPS_PROXY: `http://127.0.0.1:${await portOf(proxy)}` } };
}

test('HTTPS_PROXY and an extra CA are honoured, and an unknown CA is named', async () => {
  const { cert, tunnels, env } = await companyNetwork();
  const ask = async (home) =>
    send((await startTestMonitor({ home, env, upstream: 'https://gate.example' })).url, {
      method: 'GET',
      path: '/v1/models',
    });
  expect(String((await ask(tempDir())).body)).toMatch(/gate\.example.*certificate/);

  const home = tempDir();
  mkdirSync(path.join(home, '.ember/agent-monitor'), { recursive: true });
  writeFileSync(path.join(home, '.ember/agent-monitor/config.yaml'), `ca_file: ${cert}`);
  expect(String((await ask(home)).body)).toBe('from the gateway');
  expect(new Set(tunnels)).toEqual(new Set(['gate.example:443']));
});

test('a local model is reached directly, whatever the proxy variables say', async () => {
  const model = await startScriptedModel();
  const { url } = await startTestMonitor({ upstream: model.url, env: { HTTP_PROXY: 'http://127.0.0.1:9' } });
  await send(url, { method: 'GET', path: '/v1/models' });
  expect(model.requests).toHaveLength(1);
});
