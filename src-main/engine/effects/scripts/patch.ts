import { alterFile, readFile, writeFile } from '../shell/files.ts';
import { markUnreadable, type Scope } from '../shell/scope.ts';
import { joinTexts, NOTHING, partOf, type Text } from '../shell/text.ts';

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/i;

interface Section {
  header: string;
  path: string;
  deletes: boolean;
  movedTo?: string;
  added: string[];
}

function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const [header, verb = '', path = ''] = HEADER.exec(line.trim()) ?? [];
    const open = sections.at(-1);
    if (header && open && /^move/i.test(verb)) open.movedTo = path.trim();
    else if (header) sections.push({ header, path: path.trim(), deletes: /^delete/i.test(verb), added: [] });
    else if (line.startsWith('+')) open?.added.push(line.slice(1));
  }
  return sections;
}

/** Records what a patch in the `*** Begin Patch` format writes and deletes. */
export function applyPatch(patch: Text, via: string, outer: Scope): Text {
  const sections = sectionsOf(patch.text);
  if (sections.length === 0) markUnreadable(outer, 'malformed', 'the patch names no file');
  for (const { header, path, deletes, movedTo, added } of sections) {
    const scope = { ...outer, span: header };
    const file = partOf(patch, path);
    const content = partOf(patch, added.join('\n'));
    if (deletes) alterFile('delete', file, via, [], scope);
    else if (movedTo) {
      const rest = { ...readFile(file, via, ['moved'], scope, NOTHING), text: '' };
      writeFile(partOf(patch, movedTo), via, [], scope, joinTexts([rest, content]));
      alterFile('delete', file, via, ['moved'], scope);
    } else writeFile(file, via, [], scope, content, /^\*+ update/i.test(header) ? [] : undefined);
  }
  return NOTHING;
}
