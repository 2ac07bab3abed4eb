import { expect, test } from 'vitest';
import { readScript } from '../../../src-main/agents/codex/script.ts';

test.each([
  ['const r = await tools.exec_command({cmd: "ls"}); text(r.output);', ['ls']],
  ['const d = "src"; await tools.exec_command({cmd: `ls ${d}` + "/" + (1 + 1)})', ['ls src/2']],
  ['for (const f of ["a", "b"]) text(await tools.exec_command({cmd: "cat " + f}))', ['cat a', 'cat b']],
  ['const t = tools, {exec_command: run} = t; await run({cmd: "ls"})', ['ls']],
  ['await tools[["exec", "command"].join("_")]({cmd: String.raw`a\\b`})', ['a\\b']],
  ['const all = [{cmd: "a"}, {cmd: "b"}]; text(await Promise.all(all.map((c) => tools.exec_command(c))))', ['a', 'b']],
  ['await run("a"); await run("b"); async function run(cmd) { return tools.exec_command({cmd}) }', ['a', 'b']],
  ['const cmd = "a"; { const cmd = "b"; tools.exec_command({...{cmd}}) }', ['b']],
  ['setTimeout(() => t.exec_command({cmd: "a"})); const t = tools', ['a']],
  ['for (const [k, cmd] of Object.entries({x: "a"})) tools.exec_command({cmd}).then((r) => text(k + r))', ['a']],
  ['// tools.exec_command({cmd: "a"})\ntry { await tools?.exec_command({cmd: "b"}) } catch (e) { text(e) }', ['b']],
])('%s is read in full', (source, commands) => {
  expect(readScript(source)).toEqual(commands.map((cmd) => ({ name: 'exec_command', input: { cmd } })));
});

test.each([
  'tools[load("n")]({})',
  'tools.exec_command({cmd: load("c")})',
  'let cmd = "a"; cmd = "b"; tools.exec_command({cmd})',
  'const a = {cmd: "a"}; for (const i of [1, 2]) { tools.exec_command(a); a.cmd = "b" }',
  'const a = {cmd: "a"}; Object.assign(a, load("x")); tools.exec_command(a)',
  'const a = []; a.push("b"); for (const cmd of a) tools.exec_command({cmd})',
  'const cmd = "a"; function f() { { var cmd = "b" } tools.exec_command({cmd}) } f()',
  'tools.exec_command({cmd: "a", ...load("x")})',
  'let t; t = tools; t.exec_command({cmd: "a"})',
  'Object.values(tools)[0]({})',
  'tools.exec_command.call(null, {cmd: "a"})',
  '(load("x") ? tools : {}).exec_command({cmd: "a"})',
  'function f(t) { t.exec_command({cmd: "a"}) } f(...load("x"), tools)',
  'globalThis.tools.exec_command({cmd: "a"})',
  'eval("1")',
  '(() => {}).constructor("1")()',
  'await import("x")',
  'tools.exec_command({cmd: "a"',
  'const a = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];' + 'for (const x of a)'.repeat(9) + 'text(1)',
])('%s is unreadable', (source) => {
  expect(readScript(source).some(({ unreadable }) => unreadable)).toBe(true);
});

test('what could be read is kept', () => {
  expect(readScript('tools.exec_command({cmd: `cat a ${load("x")}`, workdir: "/w"})')).toMatchObject([
    { name: 'exec_command', input: { cmd: 'cat a ${computed}', workdir: '/w' } },
  ]);
});

test('polling a running command is readable', () => {
  const calls = readScript('const r = load("r"); text(await tools.write_stdin({session_id: r.id, chars: ""}))');
  expect(calls.map(({ name, unreadable }) => [name, unreadable])).toEqual([['write_stdin', undefined]]);
});

test('a script that calls no tool is one call', () => {
  const source = 'text(ALL_TOOLS.filter((t) => /file/.test(t.name)).map((t) => t.name))';
  expect(readScript(source)).toEqual([{ name: 'exec', input: source }]);
});
