import type { LRParser } from '@lezer/lr' with { 'resolution-mode': 'import' };
import type { tsPlugin } from '@sveltejs/acorn-typescript';
import type { Options, Parser, Program } from 'acorn';

export function pythonParser(): LRParser;
export function powerShellParser(): LRParser;
export function javaScriptParser(): typeof Parser;
export function typeScriptPlugin(): typeof tsPlugin;

declare class LooseParser {
  constructor(source: string, options: Options);
  parse(): Program;
  /** Goes on from here after text that is no token. */
  resetTo(position: number): void;
}
export function tolerantJavaScriptParser(): typeof LooseParser;
