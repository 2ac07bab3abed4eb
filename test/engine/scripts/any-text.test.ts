import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, windows } from '../effects-support.ts';

const PIECES = [
  ...`( ) [ ] { } ' " \` $ $( @{ @( , . :: ; | & = += : * % \\ # => ... / -f -join 0 a f $a s e w`.split(' '),
  ...'def for in if with as import from lambda class function const new return eval open rm foreach'.split(' '),
  ' ',
  '\n',
];
const code = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''));

test.each(['python -c', 'node -e', 'pwsh -c', 'perl -e', 'ruby -e', 'awk', 'sed'])(
  'no text makes the reader behind `%s` fail',
  async (start) => {
    await fc.assert(
      fc.property(code, (text) => {
        const { unreadable } = call('shell', { command: [...start.split(' '), text] }, windows);
        expect(unreadable.filter(({ reason }) => reason === 'fault')).toEqual([]);
      }),
      { seed: 1, numRuns: 200 },
    );
  },
);
