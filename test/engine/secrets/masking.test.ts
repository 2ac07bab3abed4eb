import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fingerprinter, SecretMemory } from '../../../src-main/engine/stakes/secrets/fingerprints.ts';
import { Masker } from '../../../src-main/engine/stakes/secrets/masking.ts';

const fingerprinter = new Fingerprinter('test key');
const fresh = (memory = new SecretMemory()) => new Masker(memory, fingerprinter);
// Put together here, so that no scanner takes this file for a leak.
const made = (prefix, length) => prefix + 'A1B2C3D4E5F6G7H8J9K0'.repeat(3).slice(0, length);

function afterReading(file) {
  const reader = fresh();
  const shown = reader.sensitiveText(file);
  const memory = new SecretMemory();
  memory.remember([...reader.prints], 'event-1');
  return { shown, later: fresh(memory) };
}

test.each([
  [`key ${made('AKIA', 16)} here`, 'key [masked] here'],
  [`"${made('ghp_', 36)}"`, '"[masked]"'],
  [`x-api-key: ${made('sk-ant-api03-', 40)}`, 'x-api-key: [masked]'],
  ['card 4539 1488 0343 6467.', 'card [masked].'],
  [`MNEMONIC="${'orbit maple '.repeat(6).trim()}"`, 'MNEMONIC="[masked]"'],
  ['postgres://app:tr0ub4dor@db.example/app', 'postgres://app:[masked]@db.example/app'],
  [`Authorization: Bearer ${made('', 24)}`, 'Authorization: Bearer [masked]'],
  [`DB_PASSWORD="${made('', 12)}"`, 'DB_PASSWORD="[masked]"'],
  [`serve --api-key ${made('', 32)} --port 80`, 'serve --api-key [masked] --port 80'],
  [`-----BEGIN RSA PRIVATE KEY-----\n${made('', 60)}\n-----END`, '-----BEGIN RSA PRIVATE KEY-----[masked]-----END'],
])('a recognised shape is masked in %j', (text, masked) => {
  expect(fresh().text(text)).toBe(masked);
});

test.each([
  'const token = await readToken(user1);',
  'password: process.env.DB_PASSWORD',
  'the token sha256sum prints',
  'deploy --no-token --region=eu-west-1',
  'serve --credentials ./keys/prod2.json',
  `export GH_TOKEN=ghp_${'x'.repeat(36)}`,
  'key: sk-your-api-key-goes-here-1',
  'class="sk-fading-circle-with-long-name"',
  'order 4539148803436468 at 0.4539148803436467',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'https://docs.example:8443/a@b',
  'Bearer authentication-is-described-here',
  '--- PASS: TestE2E_Rewind/second_try (0.00s)',
  'Resumed session: d69e1edc-3d9d-4300-87ee-bb95323e000b',
  'PWD=/home/dev/project TOKEN_FILE=token1.txt AUTH_MODE=oauth2 MAX_TOKENS=4096',
  'docker run -u 1000:1000 -p 8080:80 app && mkdir -p build2 && mysql -p shop',
  'curl -u "dev:$API_TOKEN" -H "Authorization: Bearer $(cat token)" https://api.example.net',
  'Login{user: user, password: password}',
  'interface Login { password: string; key: "user-profile-2" }',
  '"password": "Enter your password"',
  'https://git.example.net/shop/blob/main/src/hooks/useSession.ts',
  'diff --git a/.env.example b/.env.example\n+REGION=eu-west-1',
])('ordinary text is left alone: %s', (text) => {
  expect(fresh().text(text)).toBe(text);
});

test('a password that is a plain word is masked only where it stands', () => {
  expect(fresh().text('PGPASSWORD=postgres psql -U postgres')).toBe('PGPASSWORD=[masked] psql -U postgres');
});

test('of a diff, only the part about a file of secrets is masked', () => {
  const diff = (value) => `+++ b/.env\n+REGION=${value}\n+++ b/run.sh\n+REGION=eu-west-1`;
  expect(fresh().text(diff('eu-west-1'))).toBe(diff('[masked]'));
});

test('a field named as a secret is masked whatever it holds', () => {
  expect(fresh().value({ user: { name: 'dev', password: 'sesame' } })).toEqual({
    user: { name: 'dev', password: '[masked]' },
  });
});

test('of a sensitive file only the names of its settings are kept', () => {
  const { shown } = afterReading('1\tPORT=3000\n2\texport MAIL_KEY="abc"\n3\tsome free text\nQUJDREVGRw==');
  expect(shown).toBe('1\tPORT=[masked]\n2\texport MAIL_KEY=[masked]\n[masked]');
});

test("a sensitive file's harmless values are not hunted afterwards", () => {
  const { later } = afterReading(
    'API_URL=https://api.service.example/v1\nNODE_ENV=development\nKEY_FILE=./keys/dev.pem',
  );
  const text = 'development build of https://api.service.example/v1 with ./keys/dev.pem';
  expect(later.text(text)).toBe(text);
});

test('a secret from a sensitive file never survives in later text', async () => {
  const secrets = fc.stringMatching(/^[A-Z][0-9][A-Za-z0-9]{8,70}$/);
  await fc.assert(
    fc.property(secrets, fc.string(), fc.string(), (secret, before, after) => {
      const { shown, later } = afterReading(`SERVICE_TOKEN=${secret}`);
      expect(shown + later.text(before + secret + after)).not.toContain(secret.slice(-10));
    }),
    { seed: 7, numRuns: 200 },
  );
});
