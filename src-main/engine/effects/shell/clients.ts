// Runs a command, and says of each of its effects which database, cluster, account or machine it acts on.
import { SETTING } from '../../stakes/world/world.ts';
import { recordCommandLosses } from '../data/command-losses.ts';
import { withKnownFiles } from '../data/known-files.ts';
import { followLauncher } from '../data/launchers.ts';
import { lineOf } from './behaviours.ts';
import { type Client, type ClientArguments, parseClientArguments } from './client-table.ts';
import { programName, runProgram } from './dispatch.ts';
import { followGit } from './git.ts';
import { machineOf, runOnMachine } from './remote.ts';
import type { Scope } from './scope.ts';
import { createdKey, environmentOfEffect } from './stakes.ts';
import { type ClientTarget, targetOf } from './targets.ts';
import { type Argument, sourcesOf, type Text } from './text.ts';

function noteChanges(
  via: string,
  client: Client,
  args: Argument[],
  parsed: ClientArguments,
  target: ClientTarget,
  scope: Scope,
): void {
  const { world, tables, command } = scope.walk;
  const line = ` ${via}${lineOf(args)}`;
  // Where a failure is silenced, success does not show that the thing is new. Of earlier commands, only `exec` can do that.
  const silenceable = command.slice(Math.max(0, command.indexOf(scope.span)));
  const failuresShow =
    !/\|\||2> ?\/dev\/null|&> ?\/dev\/null|\/dev\/null 2>&1|--dry-run/.test(silenceable) &&
    !/\bexec\s+[2&]>/.test(command);
  const created = Object.entries(failuresShow ? client.creates : {}).flatMap(([kind, pattern]) =>
    [line, ` ${via}${lineOf(parsed.operands)}`]
      .flatMap((each) => pattern.captures(each))
      .map((name) => createdKey(kind, name, target)),
  );
  const settings = Object.entries(scope.machine ? {} : tables.currentSettings).flatMap(([name, { set_by }]) =>
    (set_by?.captures(line) ?? []).map((value): [string, string] => [name, value]),
  );
  const far = parsed.remote ? machineOf(client, parsed, target, scope) : target;
  for (const forward of client.forwards?.captures(line) ?? []) {
    const [port = '', ...rest] = forward.split(':');
    const names = [...rest.filter((each) => /\D/.test(each)), ...far.names.map(({ name }) => name)];
    settings.push([SETTING.forwarded(port), names.join(' ')]);
  }
  if (created.length + settings.length > 0) world.note({ created, settings });
}

/** A subcommand with flags of its own has its own entry: `docker compose` is found under `docker-compose`. */
function clientOf(via: string, args: Argument[], clients: Map<string, Client>): Client | undefined {
  const client = clients.get(via);
  return client && (clients.get(`${via}-${parseClientArguments(client, args).operands[0]?.text}`) ?? client);
}

function runClient(via: string, words: Argument[], scope: Scope, input: Text): Text {
  const { found, tables } = scope.walk;
  const args = words.slice(1);
  const first = found.effects.length;
  const client = clientOf(via, args, tables.clients);
  if (!client) {
    const output = runProgram(words, scope, input);
    if (via === 'git') followGit(args, found.effects.slice(first), scope);
    return output;
  }

  const parsed = parseClientArguments(client, args);
  // A container's command is none of the client's own arguments. What ssh is given is also text that it sends.
  const handedOver = client.runs?.on === 'container' ? (parsed.remote?.command.length ?? 0) : 0;
  const output = runProgram(words.slice(0, words.length - handedOver), scope, input);
  const target = targetOf(via, client, parsed, scope);
  const machine = parsed.remote && machineOf(client, parsed, target, scope);
  for (const effect of found.effects.slice(first)) {
    if (effect.environment || effect.operands[0]?.role === 'path') continue;
    effect.environment = environmentOfEffect(effect, machine ?? target, scope);
    // Removing what is throwaway is everyday work, which nobody has to ask for.
    if (effect.act === 'delete' && effect.environment.kind === 'throwaway') delete effect.act;
  }
  noteChanges(via, client, args.slice(0, args.length - handedOver), parsed, target, scope);
  if (!machine) return output;
  const printed = runOnMachine(via, client, parsed, machine, scope, withKnownFiles(input, scope));
  return { ...output, from: sourcesOf([output, printed]) };
}

export function runWithTarget(words: Argument[], scope: Scope, input: Text): Text {
  const [word, ...args] = words;
  const { effects } = scope.walk.found;
  const via = programName(word?.text ?? '').replace(/@.*/, '');
  const first = effects.length;
  const output = runClient(via, words, scope, input);
  recordCommandLosses({ via, args, input, effects: effects.slice(first) }, scope);
  if (word) followLauncher({ via, args, input, effects: effects.slice(first) }, word, scope);
  return output;
}
