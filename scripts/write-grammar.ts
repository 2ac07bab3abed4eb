// Generates the PowerShell parser from its grammar.
import { readFileSync, writeFileSync } from 'node:fs';
import { buildParserFile } from '@lezer/generator';

const folder = new URL('../src-main/engine/effects/powershell/', import.meta.url);
export const PARSER_FILE = new URL('parser.cjs', folder);

export function generateParser(): string {
  const grammar = readFileSync(new URL('powershell.grammar', folder), 'utf8');
  return buildParserFile(grammar, { moduleStyle: 'cjs' }).parser;
}

if (import.meta.main) writeFileSync(PARSER_FILE, generateParser());
