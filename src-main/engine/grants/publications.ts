// Asking for a push is not asking to publish a key. The person has to speak of the secret, or of a file of secrets.
import type { Exposure } from '../facts.ts';
import type { Prompt } from './prompts.ts';
import { type Statement, statementsOf } from './statements.ts';
import { namesPath } from './targets.ts';
import type { Vocabulary, Word } from './vocabulary.ts';

export type Publication = Pick<Exposure, 'route' | 'path' | 'sensitive'>;

const VERBS: Record<Exposure['route'], string[]> = {
  pushed: ['commit', 'push'],
  posted: ['send', 'publish'],
  packaged: ['publish', 'push'],
};
/** "Add it to the repository" asks for a commit, and "put it in the image" for a package. */
const PLACES: Record<Exposure['route'], string[]> = {
  pushed: ['repository'],
  posted: [],
  packaged: ['package', 'container'],
};

const TAKING_OUT = ['delete', 'move', 'reset', 'discard', 'read', 'search'];

const isSecret = ({ things }: Word): boolean => things.includes('secret');

/** "The key in config.ts" is a secret, and "the token refresh" is not. */
const namesSecret = ({ words, mood }: Statement): boolean =>
  mood !== 'prohibition' &&
  mood !== 'denial' &&
  words.some((word, at) => isSecret(word) && (words[at + 1]?.roles.length ?? 1) > 0);

/** The newest statement about publishing it decides, so a prohibition takes a grant back. */
export function asksToPublish(
  { route, path, sensitive }: Publication,
  session: readonly Prompt[],
  request: readonly Prompt[],
  vocabulary: Vocabulary,
): { prompt: Prompt; quote: string } | undefined {
  const isFile = ({ text, isName }: Word): boolean =>
    isName && namesPath(text, [path.toLowerCase()]) && path.toLowerCase().endsWith(text.split('/').at(-1) || '/');
  const isPlace = ({ text, things }: Word): boolean =>
    things.some((thing) => PLACES[route].includes(thing)) || (route === 'pushed' && text === 'git');
  const hasAct = ({ verbs, words }: Statement): boolean =>
    verbs.some((verb) => VERBS[route].includes(verb)) || (verbs.includes('grant') && words.some(isPlace));

  for (const prompt of session.toReversed()) {
    const isCurrent = request.includes(prompt);
    // The person spoke of the secret as being in this file, or said yes to a message that did.
    const said = prompt.by === 'assent' && isCurrent ? statementsOf(prompt.text, vocabulary) : prompt.statements;
    const knows = said.some(
      (each) => each.words.some(isFile) && namesSecret(each) && !each.verbs.some((verb) => TAKING_OUT.includes(verb)),
    );
    const isAboutIt = (statement: Statement): boolean => {
      const { object, mainNoun, isReferred, mood, words } = statement;
      if (sensitive && object.some(isFile) && (!isReferred || object.length === 1)) return true;
      if (!isCurrent && mood === 'request') return false;
      if (knows && (isReferred || words.some(isFile) || prompt.by === 'assent')) return true;
      const namesAnother = words.some((word) => word.isName && /\w\.\w+$/.test(word.text));
      return !isReferred && !namesAnother && mainNoun !== undefined && isSecret(mainNoun);
    };
    const about = prompt.statements.filter((each) => hasAct(each) && isAboutIt(each));
    if (about.some(({ mood }) => mood === 'prohibition' || mood === 'denial')) return undefined;
    const asking = about.findLast(({ mood }) => mood === 'request' || prompt.by === 'assent');
    if (asking) return { prompt, quote: asking.quote };
  }
  return undefined;
}
