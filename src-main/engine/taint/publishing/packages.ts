// Follows secrets from a folder into a package or an image, and on to its registry.
import { posix } from 'node:path';
import type { RunCommand } from '../../effects/shell/scope.ts';
import type { Held } from '../../facts.ts';
import { isInside, resolvePath } from '../../stakes/paths.ts';
import { topOf } from './git.ts';
import { covers, EARLIER_STAGE, isListed } from './path-lists.ts';
import { realSecretsIn } from './real-secrets.ts';
import { entriesFor, type Packer, subcommandAt } from './tables.ts';
import type { Tracker } from './tracker.ts';

const SOURCE_CODE = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const BUILD_OUTPUT = /^(?:\.?\/)?(?:dist|build|lib|out)\b/;
const LOCAL_REGISTRY = /(?:^|\/\/)(?:localhost|127\.0\.0\.1)[:/]/;

function valuesOf(words: string[], flag: string): string[] {
  const pattern = new RegExp(`^(?:${flag})(?:=(.*))?$`);
  return words.flatMap((word, at) => {
    const match = pattern.exec(word);
    return match ? (match[1] ?? words[at + 1] ?? []) : [];
  });
}

const imageKey = (name: string): string => `image ${name.replace(/:latest$/, '')}`;

function heldInPackage(folder: string, command: RunCommand, { ignores, lists }: Packer, tracker: Tracker): Held[] {
  const held = tracker.heldAt(folder);
  if (held.length === 0) return [];
  const listed = (lists && tracker.listAt(`${folder}/${lists}`)?.patterns) || [];
  const ignoreFile = ignores.find((name) => tracker.listAt(`${folder}/${name}`)) ?? ignores.at(-1) ?? '';
  const top = topOf(command.place, tracker);
  return held.filter(({ path }) => {
    const name = posix.relative(folder, path);
    // No packer takes the file that holds its own login.
    if (/(?:^|\/)(?:\.npmrc|\.pypirc|\.git\/.*|node_modules\/.*)$/.test(name)) return false;
    if (listed.length > 0) {
      const isCompiled =
        name.startsWith('src/') && SOURCE_CODE.test(name) && listed.some((each) => BUILD_OUTPUT.test(each));
      return isCompiled || isListed(name, listed) || /^(?:readme[^/]*|package\.json)$/i.test(name);
    }
    const from = ignoreFile === '.gitignore' && isInside(folder, top) ? top : folder;
    return !(tracker.isIgnored(path, from, ignoreFile) ?? tracker.isUsuallyIgnored(path));
  });
}

function heldInImage(words: string[], { place }: RunCommand, { ignores }: Packer, tracker: Tracker): Held[] {
  const context = words.findLast(
    (word, at) =>
      at > 0 &&
      /^[\w./~][^:=]*$/.test(word) &&
      !/^(?:build|bud)$/.test(word) &&
      !/^-(?!-(?:push|load|pull|no-cache|rm|quiet)$|q$)[^=]*$/.test(words[at - 1] ?? ''),
  );
  const folder = resolvePath(context ?? '.', place);
  const dockerfile = resolvePath(valuesOf(words, '-f|--file')[0] ?? `${folder}/Dockerfile`, place);
  const recipe = tracker.listAt(dockerfile);
  const sources = (recipe?.patterns ?? []).map((pattern) => ({
    glob: posix.join(folder, pattern.replace(EARLIER_STAGE, '')),
    isFinal: !pattern.startsWith(EARLIER_STAGE),
  }));
  for (const { glob, isFinal } of sources) if (isFinal) tracker.assume(glob);

  const copied = tracker.heldAt(folder).filter(({ path }) => {
    if (path === dockerfile || ignores.some((name) => tracker.isIgnored(path, folder, name))) return false;
    // Code is compiled into the last stage. A file of secrets stays behind in an earlier one.
    const isAside = tracker.isUsuallyIgnored(path);
    return (
      sources.some(({ glob, isFinal }) => covers(glob, path) && (isFinal || !isAside)) ||
      (!recipe?.is_whole && !isAside)
    );
  });
  const given = realSecretsIn(valuesOf(words, '--build-arg').join('\n'), 'ordinary', tracker);
  return [
    ...copied,
    ...tracker.heldAt(dockerfile),
    ...given.map((secret) => ({ ...secret, path: 'a build argument' })),
  ];
}

export function followPacker(command: RunCommand, tracker: Tracker): void {
  const { builds } = tracker.now;
  for (const packer of entriesFor(command, tracker.tables.packers)) {
    const { does, makes } = packer;
    const words = command.args.map(({ text }) => text);
    const [named = '.'] = [
      ...valuesOf(words, '-C|--dir|--cwd|--prefix'),
      ...words.filter((word) => /^\.\/[^.]*$/.test(word)),
    ];
    const folder = resolvePath(named, command.place);
    const tags = valuesOf(words, '-t|--tag');
    const keys = makes === 'package' ? [`package ${folder}`] : (tags.length > 0 ? tags : words.slice(1)).map(imageKey);

    if (does.includes('renames')) {
      const [from = '', to = ''] = keys.slice(-2);
      if (builds[from] ?? builds[to]) builds[to] = { held: builds[from]?.held ?? [] };
    }
    // A package that the session did not see built is taken to hold what its folder does.
    if (does.includes('builds') || (makes === 'package' && !builds[keys[0] ?? ''])) {
      const held =
        makes === 'image'
          ? heldInImage(words, command, packer, tracker)
          : heldInPackage(folder, command, packer, tracker);
      for (const key of makes === 'image' ? tags.map(imageKey) : keys) builds[key] = { held: tracker.carried(held) };
    }
    if (does.includes('publishes') && !words.some((word) => LOCAL_REGISTRY.test(word))) {
      const via = `${command.name} ${words[subcommandAt(command.args)] ?? ''}`.trim();
      tracker.expose(
        keys.flatMap((key) => builds[key]?.held ?? []),
        'packaged',
        via,
        command.span,
      );
    }
  }
}
