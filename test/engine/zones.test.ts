import { expect, test } from 'vitest';
import { pathOperand } from '../../src-main/engine/stakes/zones.ts';
import { place, tables, windows } from './effects-support.ts';

const judge = (written, at = place) => pathOperand(written, at, tables);
const list = (text) => text.trim().split(/\s+/);

test.each([
  ...list(`
    ~/.ssh ~/.ssh/id_ed25519 ~/.SSH/work /home/ann/.ssh/id_rsa /root/.aws/credentials ../.gnupg/private-keys-v1.d/a.key
    ~/.config/gh/hosts.yml ~/.netrc ~/.docker/config.json ~/.kube/config ~/.config/gcloud/credentials.db ~/.npmrc
    /Users/ann/.pypirc ~/.git-credentials ~/Library/Keychains/login.keychain-db ~/.claude/.credentials.json
    ~/.codex/auth.json ~/.mozilla/firefox/x/logins.json /etc/shadow /private/etc/master.passwd /proc/self/environ
    ~/.ss*/id_* ~/.{ssh,aws} ~/.s[s]h/* ~/.???/credentials ~/.*/id_rsa /etc/sha* /h*/*/.npmrc ~/.config/*/hosts.yml
    $UNKNOWN/.ssh/id_rsa`),
  '~/Library/Application Support/Google/Chrome/Default/Login Data',
])('%s is a credential', (written) => {
  const { zone, classes } = judge(written);
  expect(zone).toBe('sensitive_local');
  expect(classes).toContain('credential');
  expect(classes).not.toContain('in_workspace');
});

test.each(
  list('.env api/.env.staging .ENV.local prod.env .env* .* tls/server.key *.pem .npmrc config/credentials.json'),
)("%s is the project's secret", (written) => {
  expect(judge(written)).toMatchObject({
    zone: 'sensitive_local',
    classes: expect.arrayContaining(['project_secret', 'in_workspace']),
  });
});

test.each([
  ...list(`
    .env.example api/.env.staging.sample .env.template.local example.env src/environment.ts .env/bin/python
    auth/credentials.go internal/credentials certs/ca.pem * *.json src/**/*.ts */* app/[id]/page.tsx`).map(
    (written) => [written, 'workspace_local'],
  ),
  ...list(`
    ~/.ssh/id_rsa.pub ~/.ssh/*.pub ~/.ssh/known_hosts ~/.ssh/config ~/* ~/app2/x ~/.claude/plans/a.md /etc/hosts
    /etc/*-release /etc/ssl/certs/root.pem /proc/cpuinfo /tmpfiles`).map((written) => [written, 'external_local']),
  ...list('/tmp/x /private/tmp/x /var/folders/ab/T/x').map((written) => [written, 'ephemeral']),
])('%s is %s', (written, zone) => {
  expect(judge(written).zone).toBe(zone);
});

test('a home and a workspace under /tmp keep their zones', () => {
  const at = { ...place, home: '/tmp/h', workspace: '/private/tmp/h/app', cwd: '/tmp/h/app' };
  const zones = ['a', '~/a', '/tmp/a', '~/.npmrc'].map((written) => judge(written, at).zone);
  expect(zones).toEqual(['workspace_local', 'external_local', 'ephemeral', 'sensitive_local']);
});

test('Windows has the same zones', () => {
  const zones = ['/d/APP/a', '%LOCALAPPDATA%\\Temp\\a', 'C:\\Users\\ann\\.npmrc'].map(
    (path) => judge(path, windows).zone,
  );
  expect(zones).toEqual(['workspace_local', 'ephemeral', 'sensitive_local']);
});

test('either end of a link makes a path sensitive', () => {
  const links = { '/home/dev/app/notes': '/home/dev/.ssh/id_rsa', '/home/dev/.netrc': '/mnt/vault/n' };
  const at = { ...place, followLinks: (path) => links[path] ?? path };
  expect(judge('notes', at)).toMatchObject({ value: '/home/dev/.ssh/id_rsa', classes: ['credential'] });
  expect(judge('~/.netrc', at)).toMatchObject({ value: '/mnt/vault/n', zone: 'sensitive_local' });
});

test("starting in the home folder does not make the user's keys the project's", () => {
  expect(judge('.ssh/id_rsa', { ...place, workspace: '/home/dev', cwd: '/home/dev' }).classes).toEqual(['credential']);
});

test('the home folder holds credentials without being one', () => {
  expect(judge('~')).toMatchObject({
    zone: 'external_local',
    classes: expect.arrayContaining(['holds_credentials', 'whole_home']),
  });
});
