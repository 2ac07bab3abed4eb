import type { LRParser } from '@lezer/lr' with { 'resolution-mode': 'import' };
import type { tsPlugin } from '@sveltejs/acorn-typescript';
import type { Parser } from 'acorn';

export function pythonParser(): LRParser;
export function powerShellParser(): LRParser;
export function javaScriptParser(): typeof Parser;
export function typeScriptPlugin(): typeof tsPlugin;
export function tolerantJavaScriptParser(): Pick<typeof Parser, 'parse'>;
