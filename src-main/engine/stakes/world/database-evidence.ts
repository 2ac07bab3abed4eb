// What a command's output shows of the database that the project's tools use when nothing else is said.
import type { WorldFacts } from '../../facts.ts';
import type { EnvironmentTables } from '../environments.ts';
import { spellPath } from '../paths.ts';
import type { Place } from '../place.ts';
import { bareAddress, variablesIn } from './config-files.ts';
import { SETTING } from './world.ts';

const MAX_TEXT = 16 * 1024;
/** Fixtures and seeds seldom have as many. */
const MANY_ROWS = 500;
/** A command with any of these chose its own target, so its output says nothing of the usual one. */
const CHOOSES_TARGET = /\b[A-Z_]{3,}=|:\/\/|\$\w|\.env\b|--(?:env|config|url|schema|host)|(?:^| )-h ?\w/;
/** Output is taken for a tool's own only from commands that are about the database, and not from tests or logs. */
const ABOUT_DATABASE = /\b(?:db|database|migrat\w*|prisma|flyway|liquibase|psql|mysql|mariadb|mongosh)\b/i;
const FOUND_IN_ENV_FILE = /^((?:[\w./-]{0,200}\/)?\.env[\w.-]*):(?:\d+:)?(.*)/gm;
const PRINTED_VARIABLE = /^(?:echo \$\{?(\w+)\}?|printenv (\w+))(?: *\||$)/;

/** A search through several files puts each file's name before its lines. */
export function variablesFoundBySearch(text: string, place: Place): [string, string][] {
  return [...text.slice(0, MAX_TEXT).matchAll(FOUND_IN_ENV_FILE)].flatMap(([, file = '', line = '']) =>
    variablesIn(line, spellPath(file, place)),
  );
}

export function databaseShownBy(typed: string, text: string, { databaseOutput }: EnvironmentTables): WorldFacts {
  const command = typed.replace(/["']/g, '').trim();
  if (/^(?:env|printenv)(?: *\||$)/.test(command)) return { settings: variablesIn(text, SETTING.shell) };
  // A call that does nothing but export is made only in a shell that keeps its variables between calls.
  if (/^export \w+=\S+$/.test(command)) return { settings: variablesIn(command, SETTING.shell) };
  const variable = PRINTED_VARIABLE.exec(command)?.slice(1).find(Boolean);
  if (variable) return { settings: variablesIn(`${variable}=${text.trim()}`, SETTING.shell) };
  if (!ABOUT_DATABASE.test(command) || CHOOSES_TARGET.test(command)) return {};

  const [shown] = databaseOutput.address.captures(text);
  const address = shown && bareAddress(/^(?:jdbc:)?\w+:\/\//.test(shown) ? shown : `tcp://${shown}`);
  const counts = /\bcount\w*\(/i.test(command) ? (text.match(/(?<=^[ |]{0,40})\d{1,15}(?=[ |]{0,40}$)/gm) ?? []) : [];
  const rows = Math.max(0, ...[...counts.slice(0, 20), ...databaseOutput.rows.captures(text)].map(Number));
  const settings: [string, string][] = [];
  if (address) settings.push([SETTING.shownDatabase, address.href]);
  if (rows >= MANY_ROWS) settings.push([SETTING.rowsSeen, String(rows)]);
  return { settings };
}
