import { callByName, perform } from '../scripts/actions.ts';
import type { Action, Cmdlet } from '../scripts/call-table.ts';
import { type Snippet, withoutEnvironment } from '../scripts/snippet.ts';
import { asArgument, field, isKnown, leavesOf, madeFrom, plain, UNKNOWN, type Value } from '../scripts/values.ts';
import { literal, NOTHING, OUTPUT } from '../shell/text.ts';

/** Parameters that take no value. PowerShell accepts any unambiguous start of a name. */
const SWITCHES = (
  'recurse force append raw usebasicparsing wait passthru nonewline nonewwindow whatif confirm file ' +
  'directory hidden noclobber simplematch casesensitive quiet update skipcertificatecheck usedefaultcredentials'
).split(' ');

/** A cmdlet with one of these verbs that the table does not list has no effect. */
const VERB_NOUN =
  /^(?:get|set|new|out|add|select|where|foreach|sort|format|measure|convertto|convertfrom|write|test)-\w+$|^(?:%|foreach)$/;

const RECURSIVE: Partial<Record<Action, Action>> = { delete: 'delete_tree', copy: 'pack' };

/** A word of a command. Only a bare one can be a parameter's name. */
export interface Word extends Value {
  bare?: boolean;
}

const asProgram = (word: Value): Value => ({ ...word, text: word.text.replaceAll('\\', '/') });

function bind(words: Word[]): { positional: Value[]; named: Value[] } {
  const positional: Value[] = [];
  const named: Value[] = [];
  let key: string | undefined;
  for (const word of words) {
    const [, name, attached] = (word.bare && /^-([a-z]\w*)(?::(.*))?$/is.exec(word.text)) || [];
    if (name) {
      key = name.toLowerCase();
      const start = key;
      // Someone used to Unix writes `-rf` for `-Recurse -Force`.
      const flag = /^(?:rf|fr)$/.test(start) ? 'recurse' : SWITCHES.find((each) => each.startsWith(start));
      if (!attached && !flag && key !== 'verbose') continue;
      named.push({ ...word, text: attached ?? '', key: flag ?? key });
      key = undefined;
    } else if (key) {
      named.push({ ...word, key });
      key = undefined;
    } else positional.push(word);
  }
  return { positional, named };
}

/** Records what a cmdlet or a program does, and returns what it gives to the pipeline. */
export function runCommand([program = UNKNOWN, ...words]: Word[], piped: Value | undefined, snippet: Snippet): Value {
  const { scope, language } = snippet;
  // A cmdlet may be written with its module, as in `Microsoft.PowerShell.Management\Remove-Item`.
  const name = program.text.toLowerCase().replace(/^microsoft\.[\w.]+\\/, '');
  // On Windows these two are aliases, unless they are given the flags of the real programs.
  const isAlias =
    /^(?:curl|wget)$/.test(name) && words.some(({ text }) => /^-(?:uri|outfile|method|body|useb)/i.test(text));
  const cmdlet = language.cmdlets.get(isAlias ? 'iwr' : name);
  if (cmdlet) return runCmdlet(cmdlet, words, piped, snippet);
  if (name === 'new-object') {
    const { positional, named } = bind(words);
    const [type = UNKNOWN, ...args] = [...named.filter(({ key }) => key?.startsWith('t')), ...positional, ...named];
    const typeName = type.text.toLowerCase().replace(/^system\./, '');
    return callByName(typeName, undefined, args.flatMap(leavesOf).map(plain), snippet);
  }
  if (/^(?:where|select|sort)(?:-object)?$|^\?$/.test(name) && piped) {
    // Only some of what is listed goes on.
    return isKnown(piped) ? { ...madeFrom([piped]), text: `${piped.text}/${OUTPUT}` } : piped;
  }
  if (!isKnown(program) || VERB_NOUN.test(name)) return madeFrom([piped ?? NOTHING, ...words]);
  const all = [asProgram(program), ...words.flatMap(leavesOf)].map(withoutEnvironment).map(asArgument);
  return scope.walk.runCommand(all, scope, withoutEnvironment(piped ?? NOTHING));
}

/** Records what a cmdlet does. What is piped in stands for the first argument that it was not given. */
function runCmdlet(cmdlet: Cmdlet, words: Word[], piped: Value | undefined, snippet: Snippet): Value {
  const { positional, named } = bind(words);
  const given = (names: string[]): Value | undefined =>
    named.find(({ key = '' }) => names.some((name) => name.startsWith(key)));
  if (cmdlet.after && !given(cmdlet.after)) positional.shift();
  const spare = piped ? [piped] : [];
  const args = cmdlet.takes.map((names): Value => {
    const value = given(names) ?? positional.shift() ?? spare.pop() ?? NOTHING;
    return { ...value, key: undefined };
  });
  const [first = UNKNOWN, second = NOTHING] = args;
  const has = (name: string): boolean => named.some(({ key }) => key === name);

  if (words.some(({ bare, text }) => bare && /^-whatif$/i.test(text))) return NOTHING;
  if (/^env:[\\/*]*$/i.test(first.text)) return perform('print', [perform('environment', [], snippet)], snippet);
  if (cmdlet.after && piped && spare.length === 0) return { ...piped, exact: false };
  if (cmdlet.does === 'fetch') return request(first, named, spare[0], snippet);
  if (cmdlet.does === 'start') return start(first, second, /^runas$/i.test(given(['verb'])?.text ?? ''), snippet);
  const action = has('append') ? 'append' : (has('recurse') && RECURSIVE[cmdlet.does]) || cmdlet.does;
  const result = perform(action, args, snippet);
  // What is listed goes down the pipe as files, for `Get-ChildItem … | Remove-Item`.
  if (action !== 'list' || !isKnown(first)) return result;
  const filter = given(['filter', 'include']) ?? positional[0];
  return { ...result, text: filter ? `${first.text}/${filter.text}` : first.text, items: first.items };
}

function request(address: Value, named: Value[], piped: Value | undefined, snippet: Snippet): Value {
  const upload = field(named, /^inf/);
  const body = upload ? perform('read', [{ ...upload, key: undefined }], snippet) : piped;
  const reply = perform('fetch', [address, ...named, ...(body ? [{ ...body, key: 'body' }] : [])], snippet);
  const file = field(named, /^o(?:u|ut|utf\w*)?$/);
  return file ? perform('write', [{ ...file, key: undefined }, reply], snippet) : reply;
}

function start(program: Value, parameters: Value, elevated: boolean, snippet: Snippet): Value {
  const words = leavesOf(parameters).flatMap((value) =>
    (value.text.match(/"[^"]*"|\S+/g) ?? []).map((text) => ({ ...value, text: text.replace(/^"|"$/g, '') })),
  );
  const scope = { ...snippet.scope, elevated: elevated || snippet.scope.elevated };
  return perform('start', [asProgram(program), ...(words.length > 0 ? words : [literal('')])], { ...snippet, scope });
}
