import { LRUCache } from 'lru-cache';
import picomatch from 'picomatch';
import { expandBraces } from '../text/braces.ts';

/** One name of a path, in lower case and with its accents composed. On either side of a match it may be a glob. */
export interface Segment {
  text: string;
  glob?: RegExp;
}

export interface PathPattern {
  /** Where the first segment lies: at the root, in any user's home, or at any depth. */
  anchor: 'root' | 'home' | 'anywhere';
  segments: Segment[];
  /** Also matches everything below. */
  subtree: boolean;
}

/** Globs such as `*` and `*.json`, which match so much that they show no interest in any one file. */
const BROAD_GLOB = /^[*?]+(?:\.[\w*]+)?$/;

const globs = new LRUCache<string, RegExp>({ max: 500, memoMethod: globOf });

/** Compiles a glob of `rules/paths.yaml`, one pattern for each choice of its braces. */
export function compilePathPattern(glob: string): PathPattern[] {
  return (expandBraces(glob) ?? [glob]).map((choice) => {
    const anchor = choice.startsWith('**/') ? 'anywhere' : choice.startsWith('~') ? 'home' : 'root';
    return { anchor, segments: segmentsOf(choice.replace(/^~/, '')), subtree: choice.endsWith('/**') };
  });
}

export function segmentsOf(path: string): Segment[] {
  const segments: Segment[] = [];
  for (const text of path.normalize().toLowerCase().split('/')) {
    if (text === '' || text === '**') continue;
    segments.push(text.length <= 255 && /[*?[]/.test(text) ? { text, glob: globs.memo(text) } : { text });
  }
  return segments;
}

/** A call may supply a hostile glob, so each is simplified to one that matches at least as much and cannot be slow. */
function globOf(text: string): RegExp {
  const simple = text.replace(/\[[^\]]+\](?:\])?|[^\w.*? -]/g, '?').replace(/\*+/g, '*');
  return picomatch.makeRe(simple.split('*').length > 6 ? simple.replace(/\*.*\*/, '*') : simple, { dot: true });
}

/**
 * How many of the path's segments the pattern accounts for, or -1 when it does not match.
 * `homes` holds, in rising order, the depths at which the path is in a home. With `expand`, a glob in the path stands for
 * whatever a shell could expand it to.
 */
export function matchDepth(pattern: PathPattern, path: Segment[], homes: number[], expand: boolean): number {
  const { length } = pattern.segments;
  const last = path.length - length;
  const first = pattern.subtree ? 0 : Math.max(last, 0);
  const deepest = pattern.anchor === 'anywhere' ? last : pattern.anchor === 'root' ? 0 : (homes.at(-1) ?? -1);
  for (let start = first; start <= Math.min(last, deepest); start++) {
    if (pattern.anchor === 'home' && !homes.includes(start)) continue;
    if (matchesAt(pattern, path, start, expand)) return start + length;
  }
  return -1;
}

function matchesAt(pattern: PathPattern, path: Segment[], start: number, expand: boolean): boolean {
  for (let index = 0; index < pattern.segments.length; index++) {
    const wanted = pattern.segments[index];
    const found = path[start + index];
    if (!wanted || !found) return false;
    // A name such as `[work] hr` looks like a glob, and still means itself.
    if (wanted.text === found.text || wanted.glob?.test(found.text)) continue;
    if (!expand || !found.glob) return false;
    if (index === 0 && pattern.anchor !== 'root' && BROAD_GLOB.test(found.text) && !isFolderOfHome(pattern))
      return false;
    if (!couldExpandTo(found, wanted)) return false;
  }
  return true;
}

function isFolderOfHome(pattern: PathPattern): boolean {
  return pattern.anchor === 'home' && pattern.segments.length > 1;
}

function couldExpandTo(found: Segment, wanted: Segment): boolean {
  const name = wanted.glob ? wanted.text.replaceAll('*', 'x') : wanted.text;
  // A shell's wildcards skip hidden names unless the dot is spelt out.
  if (name.startsWith('.') && !found.text.startsWith('.')) return false;
  return found.glob?.test(name) ?? false;
}
