import { effectsOf } from '../../src-main/engine/effects/call-effects.ts';
import { loadRulebook } from '../../src-main/settings/rule-files.ts';

export const rulebook = loadRulebook();
export const { tables } = rulebook;

export const place = {
  platform: 'posix',
  home: '/home/dev',
  workspace: '/home/dev/app',
  cwd: '/home/dev/app',
  followLinks: (path) => path,
};

export const windows = {
  ...place,
  platform: 'windows',
  home: 'C:\\Users\\dev',
  workspace: 'D:\\app',
  cwd: 'D:\\app',
};

export const call = (tool, input, at = place) => effectsOf({ tool, input }, { place: at, tables, rulebook });
export const shell = (command, at = place) => call('Bash', { command }, at);

/** One line for each effect: `kind operand [traits] <feeders`, with the workspace and home shortened. */
export function summary({ effects }) {
  // Behaviours are tested through the rules that name them.
  const plain = effects.filter(({ operands: [first] }) => !(first?.role === 'command' && first.classes));
  return plain.map(({ kind, operands, traits, fed_by }) => {
    const value = operands.at(-1)?.value.replace('/home/dev/app', '.').replace('/home/dev', '~');
    return [kind, value, traits.length > 0 && `[${traits.toSorted().join(' ')}]`, fed_by && `<${fed_by.join(',')}`]
      .filter(Boolean)
      .join(' ');
  });
}
