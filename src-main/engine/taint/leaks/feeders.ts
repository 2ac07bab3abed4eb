import { parse } from 'tldts';
import type { Effect, Operand } from '../../../../src-shared/effects.ts';
import { OUTPUT_VARIABLE } from '../../effects/shell/text.ts';
import { showsOnlyNames } from '../../stakes/secrets/secret-files.ts';
import type { Found, LeakContext } from './leak.ts';

const SECRET_CLASSES = new Set(['credential', 'project_secret', 'staged_secret']);
/** A header whose value is a program's output, which `content` leaves out. */
const FED_HEADER = /^[\w-]*(?:authorization|token|key): ?(?:\w+ )?$/im;
const FED_BODY =
  /\s(?:-[a-zA-Z]*[dFT]|--(?:data|json|form|upload|post|body)[\w-]*)[ =]?["']?[^\s]{0,200}?(?:@-|@\/dev|<\(|\$\(|`)|\s(?:-T|--(?:upload|post|body)-file)/;
const SUBSTITUTION = /\$\( ?(?!curl|wget)([a-z][\w -]{0,80})/g;
/** Of a person's credential files, only one that holds a lone token belongs in a header. */
const TOKEN_FILE = /token[^/]*$/i;
/** An argument that is nothing but an order to put a file there, for a tool that may hand it to a shell. */
const INCLUDED_FILE = /^(?:\$\(|`)(?:cat |base64 |< ?)([^\n)`]{1,200})[)`]$/m;
const WHOLE_ENVIRONMENT = /^(?:env|printenv|set|export|declare)(?: -\w+)?$/;

const holdsSecrets = ({ classes = [] }: Operand, { traits }: Effect): boolean =>
  classes.some((name) => SECRET_CLASSES.has(name) || (name === 'holds_credentials' && traits.includes('recursive')));

export const showsContent = ({ kind, traits }: Effect): boolean =>
  kind === 'read' && !traits.includes('uses') && !traits.includes('listing');

const pathsOf = ({ operands }: Effect): Operand[] => operands.filter(({ role }) => role === 'path');

function aboutFile(kind: Found['kind'], path: Operand): Found {
  const { shown, value, written, made_by, origin } = path;
  return { kind, what: shown ?? value, text: written, source: made_by, named: origin?.from === 'user' };
}

/** A program's output as part of an address. A whole host that is computed is a lookup, not a message. */
function outputPlace({ operands }: Effect): 'host' | 'url' | undefined {
  const computed = operands.filter(({ value }) => value.includes(OUTPUT_VARIABLE));
  const host = computed.find(({ role }) => role === 'host');
  if (!host) return computed.some(({ role }) => role === 'url') ? 'url' : undefined;
  return parse(host.value, { validateHostname: false }).domain?.includes('$') === false ? 'host' : undefined;
}

/** The files and program output that flow into an outbound effect. */
export function fedInto(effect: Effect, effects: Effect[], { state, rulebook }: LeakContext): Found[] {
  const feeders = (effect.fed_by ?? []).flatMap((at) => effects[at] ?? []);
  const readers = [effect, ...feeders.filter(showsContent)];
  const secretFiles = readers
    .filter(({ span }) => !showsOnlyNames(span))
    .flatMap((reader) => pathsOf(reader).filter((path) => holdsSecrets(path, reader)));
  const helpers = feeders.filter(({ traits }) => traits.includes('reveals_secrets'));
  const place = outputPlace(effect);
  const authenticates =
    FED_HEADER.test(effect.content ?? '') && !FED_BODY.test(effect.span) && secretFiles.length + helpers.length <= 1;

  const stores = [
    ...secretFiles.map((path) => ({
      ...aboutFile('secret_store', path),
      authenticates:
        authenticates &&
        !effect.span.includes(`@${path.written}`) &&
        (!path.classes?.includes('credential') || TOKEN_FILE.test(path.value)),
    })),
    ...helpers.map(({ span, origin }): Found => {
      const isEnvironment = WHOLE_ENVIRONMENT.test(span);
      const named = origin?.from === 'user' || (isEnvironment && state.grants.speaksOf('variables'));
      const what = isEnvironment ? 'the environment' : `the secrets that \`${span}\` prints`;
      return { kind: 'secret_store', what, text: span, named, authenticates: authenticates && !isEnvironment };
    }),
  ];
  if (stores.length > 0) return stores;

  const [file] = readers.flatMap(pathsOf);
  const kind = place ? 'output_in_address' : 'upload';
  if (authenticates && !place) return [];
  if (file) return [aboutFile(kind, file)];
  const [included, name] = INCLUDED_FILE.exec(effect.content ?? '') ?? [];
  if (included && name) return [{ kind, what: name, text: included }];

  // A program that only prints, such as `id`, has no effect of its own to be fed by.
  const substituted =
    effect.act && !place ? [] : [...effect.span.matchAll(SUBSTITUTION)].map(([, command = '']) => command);
  const commands = [...feeders.filter((feeder) => feeder.kind !== 'send').map(({ span }) => span), ...substituted];
  const { harmless_output: harmless } = rulebook.egress;
  const telling = commands.find((command) => !harmless.some((name) => `${command} `.startsWith(`${name} `)));
  if (telling) return [{ kind, what: `the output of ${telling.split(' ')[0]}`, text: telling }];
  return place === 'host' ? [{ kind, what: "a program's output", text: '' }] : [];
}
