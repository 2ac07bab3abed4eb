import type { Options, Parser, Program } from 'acorn';
import { recoveryCounter } from '../../limits.ts';
import { javaScriptParser, tolerantJavaScriptParser, typeScriptPlugin } from '../parsers.cjs';

const MODULE: Options = { ecmaVersion: 'latest', sourceType: 'module', allowReturnOutsideFunction: true };
const SCRIPT: Options = { ...MODULE, sourceType: 'script', allowAwaitOutsideFunction: true };

let typeScript: typeof Parser | undefined;

function unlessInvalid(parse: () => Program): Program | undefined {
  try {
    return parse();
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Undefined if the source is no valid module. */
export const parseModule = (source: string): Program | undefined =>
  unlessInvalid(() => javaScriptParser().parse(source, MODULE));

/** A module, a classic script or TypeScript, since Node runs all three. Undefined if the source is none of them. */
export function parseAnyDialect(source: string): Program | undefined {
  return (
    parseModule(source) ??
    unlessInvalid(() => javaScriptParser().parse(source, SCRIPT)) ??
    unlessInvalid(() => {
      typeScript ??= javaScriptParser().extend(typeScriptPlugin()());
      return typeScript.parse(source, { ...MODULE, locations: true });
    })
  );
}

/** As much as can be made of source that is not valid. */
export function parseTolerantly(source: string): Program {
  const countRecovery = recoveryCounter();
  class CountingParser extends tolerantJavaScriptParser() {
    override resetTo(position: number): void {
      countRecovery();
      super.resetTo(position);
    }
  }
  return new CountingParser(source, MODULE).parse();
}
