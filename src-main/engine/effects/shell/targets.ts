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

const VARIABLE = /^\$\{?(\w+)\}?$/;
const CONNECTION_SETTING = /(?:^|[\s;])(host|hostaddr|server|service|port|dbname|database)=([^\s;]+)/gi;
const PARTS_OF_CONNECTION: Record<string, TargetPart> = { port: 'port', dbname: 'database', database: 'database' };
/** As in `mongosh db.example:27017/shop`. */
const HOST_AND_DATABASE = /^[\w-]+(?:(?:\.[\w-]+)+(?::\d+)?\/|:\d+\/?)[\w-]*$/;
const BY_COMMAND = 'the command names';

/** A value that chooses one part of the target. */
interface Chosen {
  part: TargetPart;
  text: string;
  source: string;
}

export interface ClientTarget extends Target {
  /** The name of the database that the client connects to. It says nothing of another that the call drops. */
  database?: string;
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

/** A variable's value in the env file that is loaded, or else in the `.env` of the folder or the project. */
function fromEnvFile(part: TargetPart, name: string, scope: Scope): Chosen[] {
  const { place, machine, walk } = scope;
  if (machine) return [];
  const loaded = loadedEnvFiles(scope);
  const usual = [spellPath('.env', place), `${walk.world.checkoutOf(place)}/.env`];
  for (const file of loaded.length > 0 ? loaded : usual) {
    // What the file held before this call wrote to it no longer counts.
    if (walk.files.has(file)) return [];
    const text = walk.world.setting(SETTING.variable(file, name));
    if (text) return [{ part, text, source: `${name} in ${posix.basename(file)} names` }];
  }
  return [];
}

function choose(part: TargetPart, choice: Choice, client: Client, args: ClientArguments, scope: Scope): Chosen[] {
  const flagged = valuesOfFlags(args, choice.flags);
  // A client takes the last of a repeated flag, except that several files add up.
  const given = part === 'project' ? flagged : flagged.slice(-1);
  const operand = choice.operand && args.operands.find(({ text }) => /^\S+$|^\w+=/.test(text));
  if (given.length === 0 && operand) given.push(operand);
  if (choice.in_paths) given.push(...args.operands.filter(({ text }) => isRemoteAddress(text)));
  if (given.length > 0) return given.map(({ text }) => ({ part, text, source: BY_COMMAND }));

  for (const name of choice.variables) {
    const text = scope.variables.get(name)?.[0]?.text;
    if (text) return [{ part, text, source: `${name} names` }];
  }
  const isLoaded = client.reads_env_file || loadedEnvFiles(scope).length > 0;
  const [inFile] = isLoaded ? choice.variables.flatMap((name) => fromEnvFile(part, name, scope)) : [];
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
    return found ? partsOf(found, scope) : [{ ...chosen, part: part === 'database' ? 'host' : part }];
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
  return pairs.filter(([, value]) => value !== '').map(([each, value]) => ({ part: each, text: value, source }));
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

export function targetOf(via: string, client: Client, args: ClientArguments, scope: Scope): ClientTarget {
  const all = TARGET_PARTS.flatMap((part) => {
    const choice = client.target[part];
    const chosen = choice ? choose(part, choice, client, args, scope) : [];
    return part === 'folder' && choice && chosen.length === 0 ? [{ part, text: '.', source: '' }] : chosen;
  }).flatMap((each) => partsOf(each, scope));
  // A host in a URL overrides the one in a variable.
  const hasOwnHost = all.some(({ part, source }) => part === 'host' && source === BY_COMMAND);
  const chosen = all.filter(({ part, source }) => part !== 'host' || !hasOwnHost || source === BY_COMMAND);
  const last = (wanted: TargetPart): string | undefined => chosen.findLast(({ part }) => part === wanted)?.text;
  const port = last('port');
  const names = chosen.flatMap((each) => namesOf(each, port, scope));
  const [envFile] = scope.machine ? [] : loadedEnvFiles(scope).map((file) => posix.basename(file));
  const hasHost = names.some(({ of }) => of === 'host');
  const readsVariables = [client.target.host, client.target.database].some((choice) => choice?.variables.length);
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
    return { names: [...far, ...names].filter((name) => name.name !== '' && !isLoopback(name)), database };
  }
  const context = last('context');
  const isLocal = client.local_by_default && !hasHost && (!context || /^default$|^desktop-/.test(context));
  return { names, database, ...(isLocal && { localBecause: `${via} works on this machine unless told otherwise` }) };
}
