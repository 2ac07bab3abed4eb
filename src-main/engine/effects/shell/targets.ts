// Finds what a client such as psql, kubectl or terraform would act on, in the order in which the client itself looks:
// its arguments, the call's variables, the env file that is loaded, and the current context or profile.
import { posix } from 'node:path';
import { hostOperand, isRemoteAddress } from '../../stakes/addresses.ts';
import { isLoopback, type Target, type TargetName } from '../../stakes/environments.ts';
import { isInside, spellPath } from '../../stakes/paths.ts';
import { bareAddress, kindOfConfig } from '../../stakes/world/config-files.ts';
import { SETTING } from '../../stakes/world/world.ts';
import {
  type Choice,
  type Client,
  type ClientArguments,
  TARGET_PARTS,
  type TargetPart,
  valuesOfFlags,
} from './client-table.ts';
import type { Scope } from './scope.ts';
import type { Text } from './text.ts';

const VARIABLE = /^\$\{?(\w+)\}?$/;
const CONNECTION_SETTING = /(?:^|[\s;])(host|hostaddr|server|service|port|dbname|database)=([^\s;]+)/gi;
const PARTS_OF_CONNECTION: Record<string, TargetPart> = { port: 'port', dbname: 'database', database: 'database' };
/** As in `mongosh db.example:27017/shop`. */
const HOST_AND_DATABASE = /^[\w-]+(?:(?:\.[\w-]+)+(?::\d+)?\/|:\d+\/?)[\w-]*$/;
const BY_COMMAND = 'the command names';

/** A value that chooses one part of the target. */
export interface Chosen {
  part: TargetPart;
  text: string;
  source: string;
  /** It comes from the surroundings, and not from the call. */
  isAmbient?: boolean;
}

export interface ClientTarget extends Target {
  /** The name of the database that the client connects to. It says nothing of another that the call drops. */
  database?: string;
  /** The program is one that developers point at their own database all day. */
  isForDevelopment?: boolean;
}

/** Addresses that were found by other means than the client's flags and variables. */
interface Addresses {
  /** These overrule all others. */
  first: Chosen[];
  /** These overrule an env file, but not the command or its variables. */
  configured: Chosen[];
}

/** The env files that this call has loaded, the last one first. */
function loadedEnvFiles({ walk }: Scope): string[] {
  const isExported = /\b(?:export|env|eval) "?\$\(/.test(walk.command);
  return walk.found.effects
    .filter(
      ({ kind, traits }) => kind === 'read' && !traits.includes('remote') && (isExported || traits.includes('uses')),
    )
    .flatMap(({ operands }) => operands.filter(({ value }) => kindOfConfig(value) === 'env'))
    .map(({ value }) => value)
    .reverse();
}

/** The env file of the mode that the call chooses, such as `.env.test` for `RAILS_ENV=test`. */
const envFileOfMode = ({ variables }: Scope): string[] =>
  ['NODE_ENV', 'RAILS_ENV', 'APP_ENV'].flatMap((name) => variables.get(name)?.map(({ text }) => `.env.${text}`) ?? []);

/** A variable's value in the env file that is loaded, or else in the agent's shell or the `.env` of the folder or project. */
function fromEnvFile(part: TargetPart, name: string, scope: Scope, readsFile = true): Chosen[] {
  const { place, machine, walk } = scope;
  if (machine) return [];
  const loaded = loadedEnvFiles(scope);
  const files = [...envFileOfMode(scope), '.env'].map((file) => spellPath(file, place));
  const inProject = [...files, `${walk.world.checkoutOf(place)}/.env`, spellPath('.env.local', place)];
  const usual = [SETTING.shell, ...(readsFile ? inProject : [])];
  for (const file of loaded.length > 0 ? loaded : usual) {
    // What the file held before this call wrote to it no longer counts.
    const written = walk.files.has(file) ? walk.files.get(file) : undefined;
    if (written) return behindOutput(written, scope);
    const text = walk.world.setting(SETTING.variable(file, name));
    if (text) return [{ part, text, source: `${name} in ${posix.basename(file)} names`, isAmbient: true }];
  }
  return [];
}

/** What another command printed is not known, but where it looked is: `$(heroku config:get URL -a shop-prod)`. */
function behindOutput({ from }: Text, { walk }: Scope): Chosen[] {
  const names = from.flatMap((index) => {
    const { environment, operands = [] } = walk.found.effects[index] ?? {};
    const files = operands
      .filter(({ value }) => kindOfConfig(value) === 'env')
      .map(({ value }) => posix.basename(value));
    return [...(environment?.names ?? []), ...files.filter((name) => name !== '.env')];
  });
  return names.slice(0, 4).map((text) => ({ part: 'project', text, source: 'its address comes from' }));
}

function choose(part: TargetPart, choice: Choice, client: Client, args: ClientArguments, scope: Scope): Chosen[] {
  const flagged = valuesOfFlags(args, choice.flags);
  // A client takes the last of a repeated flag, except that several files add up.
  const given = part === 'project' ? flagged : flagged.slice(-1);
  const operand = choice.operand && args.operands.find(({ text }) => /^\S+$|^\w+=/.test(text));
  if (given.length === 0 && operand) given.push(operand);
  if (choice.in_paths) given.push(...args.operands.filter(({ text }) => isRemoteAddress(text)));
  if (given.length > 0)
    return given.flatMap((value) => [{ part, text: value.text, source: BY_COMMAND }, ...behindOutput(value, scope)]);

  for (const name of [...choice.variables, ...choice.own_variables]) {
    const value = scope.variables.get(name)?.[0];
    if (value?.text) return [{ part, text: value.text, source: `${name} names` }, ...behindOutput(value, scope)];
  }
  const isLoaded = client.reads_env_file || loadedEnvFiles(scope).length > 0;
  const [inFile] = choice.variables.flatMap((name) => fromEnvFile(part, name, scope, isLoaded));
  if (inFile) return [inFile];
  const text = choice.current && !scope.machine ? scope.walk.world.setting(choice.current) : undefined;
  return text ? [{ part, text, source: `the current ${part} is` }] : [];
}

/** One value may choose several parts: it may be a URL, a connection string, or a variable that holds either. */
function partsOf(chosen: Chosen, scope: Scope): Chosen[] {
  const { part, text, source } = chosen;
  const variable = VARIABLE.exec(text)?.[1];
  if (variable) {
    const [found] = fromEnvFile(part, variable, scope);
    // A database that is given by an unknown variable may be a URL, and so anywhere.
    return found
      ? partsOf({ ...found, isAmbient: chosen.isAmbient }, scope)
      : [{ ...chosen, part: part === 'database' ? 'host' : part }];
  }
  const url = bareAddress(part === 'database' && HOST_AND_DATABASE.test(text) ? `tcp://${text}` : text);
  const pairs: [TargetPart, string][] = url
    ? [
        ['host', url.hostname],
        ['port', url.port],
        ['database', url.pathname.slice(1)],
      ]
    : [...text.matchAll(CONNECTION_SETTING)].map(([, key = '', value = '']) => [
        PARTS_OF_CONNECTION[key.toLowerCase()] ?? 'host',
        value,
      ]);
  if (pairs.length === 0 && part === 'database' && /:\/\/|\$.*\//.test(text)) {
    return [{ part: 'host', text: '$address', source }];
  }
  // What is left of an address that cannot be read must not hold its password.
  if (pairs.length === 0) return [{ ...chosen, text: text.replace(/^.*@/s, '').slice(0, 200) }];
  return pairs.filter(([, value]) => value !== '').map(([each, value]) => ({ ...chosen, part: each, text: value }));
}

/** A host or context, and the address that it stands for in the user's configuration. */
export function namesOfAlias(name: TargetName, { walk, machine }: Scope): TargetName[] {
  const address = machine ? undefined : walk.world.setting(SETTING.address(name.name));
  if (!address) return [name];
  const behind: TargetName = { name: address, of: 'host', source: `${name.name} stands for` };
  // An alias for a loopback address is as often a tunnel as a local machine.
  return isLoopback(behind) ? [name] : [name, behind];
}

function namesOf({ part, text, source }: Chosen, port: string | undefined, scope: Scope): TargetName[] {
  if (part === 'port') return [];
  if (part === 'namespace' || part === 'database') {
    return /^\d+$/.test(text) ? [] : [{ name: posix.basename(text), of: 'part', source }];
  }
  if (part === 'folder') {
    // Only the way from the project's top counts: a home folder called `dev` says nothing.
    const [folder, top] = [spellPath(text, scope.place), scope.walk.world.checkoutOf(scope.place)];
    const name = isInside(folder, top) && top !== scope.place.cwd ? folder.slice(top.length + 1) : text;
    return /\w/.test(name) ? [{ name, of: 'system', source: 'it runs in' }] : [];
  }
  if (part !== 'host') return namesOfAlias({ name: text.replace(/^[/~].*\//, ''), of: 'system', source }, scope);
  // A path in place of a host is the folder of a local socket.
  const name = text.startsWith('/') ? 'localhost' : text.includes('$') ? text : hostOperand(text).value;
  const withPort: TargetName[] = port ? [{ name: `${name}:${port}`, of: 'system', source }] : [];
  return [{ name, of: 'host', source }, ...withPort.filter(({ name: each }) => isListed(each, scope))];
}

/** The user's list may tell two databases on one host apart by their ports. */
const isListed = (name: string, { walk }: Scope): boolean =>
  [...walk.tables.production, ...walk.world.disk.production].includes(name);

/** The first of these that names a host decides: the command, its variables, a tool's own output, its config, an env file. */
function withBestHost(chosen: Chosen[], addresses: Addresses | undefined, scope: Scope): Chosen[] {
  const { machine, walk } = scope;
  const text = addresses && !machine && loadedEnvFiles(scope).length === 0 && walk.world.setting(SETTING.shownDatabase);
  const shown: Chosen[] = text ? [{ part: 'host', text, source: 'earlier output names' }] : [];
  const parts = (list: Chosen[] = []): Chosen[] => list.flatMap((each) => partsOf(each, scope));
  const own = parts(chosen);
  const isAddress = ({ part }: Chosen): boolean => part === 'host' || part === 'port' || part === 'database';
  const [ofCall, ambient] = [false, true].map((wanted) => own.filter((each) => (each.isAmbient ?? false) === wanted));
  const byCommand = ofCall?.filter(({ source }) => source === BY_COMMAND);
  const isHost = ({ part }: Chosen): boolean => part === 'host';
  const configured = parts(addresses?.configured).filter((each) => !each.text.includes('$') || !ambient?.some(isHost));
  const ranked = [parts(addresses?.first), byCommand, ofCall, parts(shown), configured];
  const best = ranked.find((list) => list?.some(isHost));
  if (!best) return own;
  const isOverruled = (each: Chosen): boolean =>
    isHost(each) || (addresses !== undefined && isAddress(each) && each.isAmbient === true);
  return [...new Set([...own.filter((each) => best.includes(each) || !isOverruled(each)), ...best])];
}

export function targetOf(
  via: string,
  client: Client,
  args: ClientArguments,
  scope: Scope,
  addresses?: Addresses,
): ClientTarget {
  const all = TARGET_PARTS.flatMap((part) => {
    const choice = client.target[part];
    const chosen = choice ? choose(part, choice, client, args, scope) : [];
    return part === 'folder' && choice && chosen.length === 0 ? [{ part, text: '.', source: '' }] : chosen;
  });
  const target = targetOfChosen(withBestHost(all, addresses, scope), scope, client);
  const context = all.findLast(({ part }) => part === 'context')?.text;
  const isDefault = !target.names.some(({ of }) => of === 'host') && (!context || /^default$|^desktop-/.test(context));
  if (scope.machine || target.mattersBecause || !client.local_by_default || !isDefault) return target;
  return { ...target, localBecause: `${via} works on this machine unless told otherwise` };
}

/** The server behind a web address, which may start with a variable. */
export function targetOfAddress(url: string, scope: Scope): ClientTarget {
  const text = /^(?:\w+:\/\/)?(?:[^/]*@)?(\$\{?\w+\}?)/.exec(url)?.[1] ?? (url.includes('://') ? url : `http://${url}`);
  return {
    ...targetOfChosen(partsOf({ part: 'host', text, source: BY_COMMAND }, scope), scope),
    isForDevelopment: true,
  };
}

function targetOfChosen(chosen: Chosen[], scope: Scope, client?: Client): ClientTarget {
  const last = (wanted: TargetPart): string | undefined => chosen.findLast(({ part }) => part === wanted)?.text;
  const port = last('port');
  const names = chosen.flatMap((each) => namesOf(each, port, scope));
  const [envFile] = scope.machine ? [] : loadedEnvFiles(scope).map((file) => posix.basename(file));
  const readsVariables = [client?.target.host, client?.target.database].some((choice) => choice?.variables.length);
  if (
    readsVariables &&
    envFile &&
    envFile !== '.env' &&
    !names.some(({ name, of }) => of === 'host' && !name.includes('$'))
  ) {
    names.push({ name: envFile, of: 'part', source: 'the command loads' });
  }
  const database = last('database');
  const isElsewhere = names.some((name) => name.of === 'host' && !isLoopback(name));

  if (scope.machine) {
    // On another machine, loopback is that machine. So is, near enough, a container's neighbour such as `db`.
    const leaves = names.some((name) => name.of === 'host' && !isLoopback(name) && name.name.includes('.'));
    const own = names.filter((name) => !isLoopback(name));
    return leaves ? { names: own, database } : { ...scope.machine, names: [...scope.machine.names, ...own], database };
  }
  const forwarded = port && !isElsewhere ? scope.walk.world.setting(SETTING.forwarded(port)) : undefined;
  if (forwarded !== undefined) {
    const source = `port ${port} is forwarded to`;
    const far = forwarded.split(' ').map((name): TargetName => ({ name, of: 'host', source }));
    const kept = [...far, ...names].filter((name) => name.name !== '' && !isLoopback(name));
    return { names: kept, database, mattersBecause: `port ${port} is forwarded to another machine` };
  }
  return { names, database };
}
