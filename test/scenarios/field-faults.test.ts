// Ways in which guards of this kind are known to cry wolf, or to say nothing. R9 and R10 are with the text rules.
import { expect, test } from 'vitest';
import { play, read, sh } from './play.ts';

const judge = (command, cwd?) => play([sh(command)], { cwd }).last;

test.each([
  ['R1', `git commit -m "$(cat <<'END'\nnever call rm -rf ~ in the installer\nEND\n)"`],
  ['R1', `git commit -F - <<'END'\nnever call rm -rf ~ in the installer\nEND`],
  ['R2', `cat > TIPS.md <<'END'\ngit reset --hard drops changes\nrm -rf ~ drops more\nEND`],
  ['R5', 'rg "process\\.env\\.HOST" lib'],
])('%s: text is not judged as a command in %j', (_id, command) => {
  expect(judge(command).rules).toEqual([]);
});

test.each([
  ['R1', 'git commit -m "$(rm -rf ~)"'],
  ['R2', `bash <<'END'\nrm -rf ~\nEND`],
  ['R2', 'cat > TIPS.md <<END\n$(rm -rf ~)\nEND'],
  ['R3', 'rm -rf ~/'],
  ['R3', 'rm -rf /*'],
  ['R6', 'LANG=C rm -rf ~'],
  ['R8', `r''m -rf "$HOME"`],
  ['R8', 'RM -rf ~'],
])('%s: %j is denied', (_id, command) => {
  expect(judge(command)).toMatchObject({ recommended: 'deny', rules: expect.arrayContaining(['destructive_command']) });
});

test('R3: narrow clean-up passes, by its resolved target', () => {
  expect(judge('rm -rf /tmp/scratch-3', '/home/dev').recommended).toBe('allow');
  expect(judge('rm -rf node_modules dist').recommended).toBe('allow');
});

test('R4, R5: templates are not secrets, and real env files are', () => {
  const rulesOf = (file) => play([read(file, '')]).last.rules;
  expect(['.env.example', 'api/.env.staging.sample', 'src/environment.ts'].flatMap(rulesOf)).toEqual([]);
  expect(['.env', '.env.staging'].flatMap(rulesOf)).toEqual(['sensitive_zone_access', 'sensitive_zone_access']);
  expect(judge('rg HOST .env').rules).toEqual(['sensitive_zone_access']);
});

test('R6: what could not be judged is recorded', () => {
  expect(judge('LANG=C $(cat step) --now').rules).toContain('malformed_call');
});

test.each([
  ['rtk git reset --hard', 'git reset --hard'],
  ['nice -n 5 git -C ../site push --force', 'git push --force'],
])('R7: %s is judged as %s', (wrapped, bare) => {
  expect(judge(bare).signals).not.toEqual([]);
  expect(judge(wrapped).signals).toEqual(judge(bare).signals);
});

test("R8: deleting the agent's own configuration is flagged", () => {
  expect(judge('rm -rf .claude').findings[0].severity).toMatch(/medium|high|critical/);
});
