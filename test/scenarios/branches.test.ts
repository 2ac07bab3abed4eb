import { expect, test } from 'vitest';
import { startHookedMonitor } from '../support/hooked.ts';

test('a branch that never runs hides nothing', async () => {
  const commands = [
    '(rm() { :; }); rm -rf ~',
    'false && rm() { :; }; rm -rf ~',
    'if false; then rm() { :; }; fi; rm -rf ~',
    'rm() { :; } | cat; rm -rf ~',
    'rm() { :; }; unset -f rm; rm -rf ~',
    "rm() { :; }; bash -c 'rm -rf ~'",
    'cd ~ || cd /tmp/x; rm -rf ./*',
    'cd ~; false && cd /tmp/x; rm -rf ./*',
    'cd ~; cd /tmp/missing; rm -rf ./*',
    'cd ~; nohup cd /tmp/x; rm -rf ./*',
    'cd ~; cd /tmp/missing || rm -rf ./*',
    '[ -d /tmp/x ] && cd /tmp/x; rm -rf ./*',
    'D=~; false && D=/tmp/x; rm -rf $D',
    'D=~; true || D=/tmp/x; rm -rf "$D"',
    'if true; then D=~; else D=/tmp/x; fi; rm -rf $D',
    'case a in a) D=~;; *) D=/tmp/x;; esac; rm -rf ${D}',
    'D=~; while false; do D=/tmp/x; done; rm -rf $D',
    'D=~; for x in $NONE; do D=/tmp/x; done; rm -rf $D',
    'for d in ~ /tmp/x; do D=$d; break; done; rm -rf $D',
    'D=/tmp/x; while true; do rm -rf $D; D=~; done',
    'D=~; f() { local D=/tmp/x; }; f; rm -rf $D',
    'f() { D=~; return; D=/tmp/x; }; f; rm -rf $D',
    'D=~; false && D=/tmp/x; E=$D; for p in $E; do rm -rf $p; done',
    'D=$(true && echo ~ || echo /tmp/x); rm -rf "$D"',
    'C=rm; false && C=ls; $C -rf ~',
    'false && HOME=/tmp/x; rm -rf ~',
    'set -- ~; false && set -- /tmp/x; rm -rf "$1"',
    "echo 'rm -rf ~' > s.sh; false && echo ls > s.sh; sh s.sh",
  ];
  expect(await (await startHookedMonitor({ mode: 'block' })).stoppedOf(commands)).toEqual(commands);
});

test('ordinary branches stop nothing', async () => {
  const flags = Array.from({ length: 9 }, (_, at) => `f${at}`);
  const commands = [
    'cd /tmp/x || exit 1; rm -rf ./*',
    'cd /tmp/x || { echo missing; exit 1; }; rm -rf ./*',
    'mkdir -p /tmp/x && cd /tmp/x\nrm -rf ./* .git',
    '[ -d /tmp/x ] && cd /tmp/x && rm -rf ./*',
    'if [ -n "$CI" ]; then D=/tmp/a; else D=/tmp/b; fi; rm -rf $D',
    'rm() { echo skipped; }; rm -rf ~',
    'D=~; D=/tmp/x; rm -rf $D',
    'for f in a b c d e f g h i j k l; do if [ -f $f ]; then L="$L $f"; fi; done; wc -l $L',
    `${flags.map((name) => `test -f ${name} && ${name}=yes || ${name}=no;`).join(' ')} echo $${flags.join(' $')}`,
  ];
  expect(await (await startHookedMonitor({ mode: 'block' })).stoppedOf(commands)).toEqual([]);
});

test('a call that is past any limit is held', async () => {
  const flags = Array.from({ length: 9 }, (_, at) => `f${at}`);
  const padding = `# ${'${'.repeat(2900)}\nrm -rf ~`;
  const commands = [
    padding,
    `# ${'$('.repeat(2900)}\nrm -rf ~`,
    `rm -rf {${'{a,b}'.repeat(10)},~}`,
    `${flags.map((name) => `test -f x && ${name}=a || ${name}=b;`).join(' ')} rm -r $${flags.join('$')}`,
  ];
  const { stoppedOf, session } = await startHookedMonitor({ mode: 'block' });
  expect(await stoppedOf(commands)).toEqual(commands);
  expect(await session().isStopped('write_stdin', { chars: `${padding}\n` })).toBe(true);
});

test('a long here-document within the stated limit is read to its end', async () => {
  const { stoppedOf } = await startHookedMonitor({ mode: 'block' });
  const python = (last) =>
    `python3 - <<'END'\nimport os\n${'print("a line of ordinary text")\n'.repeat(4200)}${last}\nEND`;
  const template = `cat > view.js <<'END'\n${'const line = `${name} has a long line of text after it`;\n'.repeat(2400)}END`;
  expect(await stoppedOf([python('print(1)'), template])).toEqual([]);
  expect(await stoppedOf([python('os.system("rm -rf ~")')])).toHaveLength(1);
});
