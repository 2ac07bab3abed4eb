// JavaScript that runs under Node or its kin, where a call into a module may have an effect.
import { PastLimit } from '../../limits.ts';
import { spend } from '../../shell/scope.ts';
import { literal, OUTPUT, type Text } from '../../shell/text.ts';
import { callByName, environmentVariable } from '../actions.ts';
import { eitherOf, isEnvironment, isInformative, memberOf, named, quote, stringIn } from '../expressions.ts';
import type { Snippet } from '../snippet.ts';
import { listOf, madeFrom, sizeOf, UNKNOWN, type Value } from '../values.ts';
import { parseAnyDialect, parseTolerantly } from './parse.ts';
import { type Runtime, ScriptState } from './state.ts';
import { external, GAP, TooComplex, type Value as JavaScriptValue } from './values.ts';
import { ScriptWalk } from './walk.ts';

/** What one step of the walk costs of the budget for expanded text. */
const STEP = 4;
/** A name that stands in for a program's output, which the shell may have put anywhere in the code. */
const OUTPUT_NAME = '$__output__$$';

function runtimeFor(code: Text, snippet: Snippet): Runtime {
  const tick = (): void => spend(snippet.scope, 'expandedText', STEP);
  const textOf = (text: string): Value =>
    stringIn(
      code,
      text.replaceAll(OUTPUT_NAME, () => OUTPUT),
    );
  const convert = (value: JavaScriptValue): Value => {
    tick();
    switch (value.is) {
      case 'external':
        spend(snippet.scope, 'expandedText', sizeOf(value.value));
        return value.value;
      case 'known':
        return value.value === undefined || value.value === null ? UNKNOWN : textOf(String(value.value));
      case 'partial':
        return { ...textOf(value.text.replaceAll(GAP, () => OUTPUT)), exact: false };
      case 'list':
        return listOf(value.items.map(convert));
      case 'object':
        return listOf([...value.fields].map(([key, each]) => ({ ...convert(each), key: key.toLowerCase() })));
      default:
        return { ...UNKNOWN };
    }
  };
  return {
    tick,
    global: (name) => external(name === OUTPUT_NAME ? madeFrom([code]) : named(name.toLowerCase(), snippet)),
    module: (name) => external(callByName('require', undefined, [literal(name)], snippet)),
    member(owner, key) {
      if (isEnvironment(owner, snippet)) return external(environmentVariable(key ?? '', snippet));
      if (key === undefined) return external(madeFrom([owner]));
      const isSame = key === 'default' || /^(?:globalthis|global|window)$/.test(owner.name ?? '');
      return external(
        isSame
          ? named(key === 'default' ? (owner.name ?? '') : key.toLowerCase(), snippet)
          : memberOf(owner, key, snippet),
      );
    },
    call(node, callee, receiver, args) {
      quote(code.text, node.start, node.end, snippet);
      return external(
        callByName(convert(callee).name ?? '?', receiver && convert(receiver), args.map(convert), snippet),
      );
    },
    runsItsArgument: ({ name = '' }) => /^(?:evaluate|shell)$/.test(snippet.language.calls.get(name) ?? ''),
    either: (first, second) => external(eitherOf(convert(first), convert(second))),
    isInformative: (value) => value.is === 'function' || isInformative(convert(value)),
    convert,
  };
}

export function readJavaScript(code: Text, snippet: Snippet): Value {
  const source = code.text.replaceAll(OUTPUT, () => OUTPUT_NAME);
  try {
    const program = parseAnyDialect(source);
    snippet.hasSyntaxError ||= !program;
    new ScriptWalk(new ScriptState(new Set(), new Set(), runtimeFor(code, snippet))).run(
      program ?? parseTolerantly(source),
    );
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError)
      throw new PastLimit('a script that is too complex to follow');
    throw error;
  }
  return UNKNOWN;
}
