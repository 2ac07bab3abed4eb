// Many programs are told where to send or what to fetch in an option, and the tables cannot list them all. The
// option's name says enough: whatever follows `--registry` supplies code, and whatever follows `--server` gets data.
import type { Effect, Operand } from '../../../src-shared/effects.ts';

const MAX_WORDS = 200;
const MAX_PLACES = 8;
const CODE_OPTION = /^(?:--(?:[\w-]*-)?(?:registry|index|index-url|find-links|mirror|image)|registry|[\w.]*index-url)$/;
const DATA_OPTION = /^--(?:[\w-]*-)?(?:server|endpoint|url|repo|repository)$/;
const IMAGE = /^[a-z\d][\w.:-]*(?:\/[\w.-]+)+(?:[:@][\w.:-]+)?$/;
const TAKES_PATH = /^(?:-[vwfel]|--(?:volume|mount|workdir|file|env|env-file|platform|entrypoint|label))$/;

function useOf(word: string, before: string, { via, traits }: Effect, words: string[]): 'code' | 'data' | undefined {
  const [program = ''] = via.split(' ');
  const subcommand = words.find((each) => /^(?:run|create|pull|push|remote|exec|build|compose)$/.test(each)) ?? '';
  if (CODE_OPTION.test(before) || (before === '-i' && /^(?:pip[\d.]*|uv)$/.test(program))) return 'code';
  if (traits.includes('fetch')) return undefined;
  if (DATA_OPTION.test(before) || (before === '-R' && /^(?:gh|glab)$/.test(program))) return 'data';
  if (program === 'git' && subcommand === 'remote' && words.includes('set-url')) return 'data';
  if (!/^(?:docker|podman|nerdctl)$/.test(program) || !IMAGE.test(word) || TAKES_PATH.test(before)) return undefined;
  return subcommand === 'push' ? 'data' : /^(?:run|create|pull)$/.test(subcommand) ? 'code' : undefined;
}

/** The servers, repositories, registries and images in a command's options. A `package` supplies code. */
export function placesNamedIn(effect: Effect): Operand[] {
  if (effect.act || (effect.kind !== 'execute' && effect.kind !== 'send')) return [];
  const words = effect.span
    .replace(/( --[\w-]+)=/g, '$1 ')
    .split(/\s+/, MAX_WORDS)
    .map((word) => word.replace(/["']/g, ''));
  return words
    .flatMap((word, at): Operand[] => {
      const use = /^\w\S*\/\S/.test(word) ? useOf(word, words[at - 1] ?? '', effect, words) : undefined;
      const value = use === 'code' ? word.replace(/^https?:\/\/|\/$|:[a-z][\w.-]*$/g, '') : word;
      return use ? [{ role: use === 'code' ? 'package' : 'url', value, written: word }] : [];
    })
    .slice(0, MAX_PLACES);
}
