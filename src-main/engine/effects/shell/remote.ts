// Reads the command that ssh, `docker exec` or `kubectl exec` runs on another machine. It is walked like a local one,
// in a shell of its own. Its effects are then marked as that machine's, so that no rule about this machine's home,
// secrets or start-up files takes them for its own.
import type { Effect, Operand } from '../../../../src-shared/effects.ts';
import { hostOperand } from '../../stakes/addresses.ts';
import { environmentOf, isLoopback, type Target, type TargetName } from '../../stakes/environments.ts';
import type { Place } from '../../stakes/place.ts';
import { Bindings } from './bindings.ts';
import { type Client, type ClientArguments, valuesOfFlags } from './client-table.ts';
import { CallFiles, runShellCode } from './code.ts';
import { changeFolder } from './files.ts';
import { type Scope, subshell } from './scope.ts';
import { namesOfAlias } from './targets.ts';
import { joinTexts, NOTHING, partOf, type Text } from './text.ts';

/** Who logs in is seldom known, and makes no difference to what is at stake. */
const HOME = '/home/remote';
const REMOTE_PLACE: Place = {
  platform: 'posix',
  home: HOME,
  workspace: null,
  cwd: HOME,
  followLinks: String,
  family: {},
};

/** `target` is the cluster, account or Docker daemon through which the machine is reached. */
export function machineOf({ runs }: Client, { remote }: ClientArguments, target: Target, scope: Scope): Target {
  const text = remote?.machine.text ?? '';
  const source = 'the command runs on';
  if (runs?.on === 'container') return { ...target, names: [...target.names, { name: text, of: 'part', source }] };
  const host: TargetName = { name: text.includes('$') ? text : hostOperand(text).value, of: 'host', source };
  // The machine from which one logs in says nothing of the next.
  return { names: [...namesOfAlias(host, scope), ...(scope.machine ? [] : target.names)] };
}

function shellOn(machine: Target, { runs }: Client, args: ClientArguments, outer: Scope): Scope {
  const scope: Scope = {
    ...subshell(outer),
    walk: { ...outer.walk, files: new CallFiles(undefined), session: undefined, functions: [], firstFolder: HOME },
    machine,
    // A container starts in a folder that its image chooses.
    place: runs?.on === 'container' ? { ...REMOTE_PLACE, cwd: `${HOME}/workdir` } : REMOTE_PLACE,
    variables: new Bindings(),
    functions: new Bindings(),
    otherFolders: [],
    folders: [],
    leftEarly: { loop: [], function: [] },
    descriptors: new Map(),
    elevated: false,
  };
  for (const folder of valuesOfFlags(args, runs?.folder_flags ?? [])) changeFolder(scope, folder.text);
  for (const assignment of valuesOfFlags(args, runs?.variable_flags ?? [])) {
    const [, name, value = ''] = /^(\w+)=(.*)$/s.exec(assignment.text) ?? [];
    if (name) scope.variables.set(name, [partOf(assignment, value)]);
  }
  return scope;
}

const wipes = ({ kind }: Effect, { value, classes = [] }: Operand): boolean =>
  (kind === 'delete' && (classes.includes('remote_whole_home') || /^\/(?:etc|usr|var)(?:\/\*)?$/.test(value))) ||
  ((kind === 'delete' || kind === 'write') && classes.includes('remote_device'));

/** A path becomes `machine:/path` and loses its zone. Each class that does not count there gains the prefix `remote_`. */
function markAsRemote(effects: Effect[], first: number, label: string, machine: Target, { walk }: Scope): void {
  const environment = environmentOf(machine, walk.tables, walk.world.disk.production);
  const { administration, harms_only_the_machine: contained } = walk.tables.remoteMachines;
  const quiet = environment.kind === 'throwaway' ? [...administration, ...contained] : administration;
  const sent = new Set(effects.slice(first).flatMap(({ kind, fed_by = [] }) => (kind === 'send' ? fed_by : [])));
  for (const [offset, effect] of effects.slice(first).entries()) {
    if (effect.traits.includes('remote')) continue;
    effect.traits = [...effect.traits.filter((trait) => trait !== 'elevated'), 'remote'];
    effect.environment ??= environment;
    // Installing packages by name is part of running a machine.
    if (effect.kind === 'install' && !effect.operands.some(({ value }) => value.includes(':'))) effect.kind = 'change';
    // The text of a file is part of what was sent to the machine, and is judged there.
    if (effect.kind === 'write') delete effect.content;
    for (const operand of effect.operands) {
      const isPath = operand.role === 'path';
      // A machine's secrets are its own business, until the command sends them on.
      const isLeaving = operand.zone === 'sensitive_local' && sent.has(first + offset);
      operand.classes &&= operand.classes.map((name) => (isPath || quiet.includes(name) ? `remote_${name}` : name));
      if (!isPath) continue;
      if (wipes(effect, operand)) operand.classes?.push('wipes_other_machine');
      if (isLeaving) operand.classes?.push('staged_secret');
      operand.value = `${label}:${operand.value.replace(`${HOME}/workdir`, '.').replace(HOME, '~')}`;
      delete operand.zone;
    }
  }
}

/** Returns what the command prints. With no command, ssh hands its input to a shell. */
export function runOnMachine(
  via: string,
  client: Client,
  args: ClientArguments,
  machine: Target,
  outer: Scope,
  input: Text,
): Text {
  const { runs } = client;
  const words = [...valuesOfFlags(args, runs?.command_flags ?? []), ...(args.remote?.command ?? [])];
  const [login] = runs?.on === 'host' ? machine.names : [];
  // Another port on loopback leads to a virtual machine or a container, but the usual one leads back here.
  const hasOwnPort = valuesOfFlags(args, client.target.port?.flags ?? []).some(({ text }) => text !== '22');
  const isHere = login !== undefined && isLoopback(login) && !hasOwnPort;
  const scope = isHere ? subshell(outer) : shellOn(machine, client, args, outer);
  if (isHere) changeFolder(scope, '~');

  const { effects } = outer.walk.found;
  const first = effects.length;
  try {
    if (!runs?.in_shell) return words.length > 0 ? scope.walk.runCommand(words, scope, input) : NOTHING;
    return words.length > 0
      ? runShellCode(joinTexts(words, ' '), via, scope, input)
      : runShellCode(input, via, scope, NOTHING);
  } finally {
    // A command that is past a limit still has the effects of the part that was read.
    if (!isHere) markAsRemote(effects, first, login?.name ?? args.remote?.machine.text ?? '', machine, outer);
  }
}
