import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseJson } from '../../../src-main/agents/json.ts';
import { parseBody } from '../../../src-main/observers/proxy/request-parser.ts';
import { atOnce } from '../../../src-main/workers/slices.ts';

const parse = (text, earlier?) => atOnce(parseBody(Buffer.from(text), earlier));

it('parses only what is new in a request', () => {
  const [asked, answered, tools] = [{ text: 'Hi "]' }, { text: 'Grüße\\' }, [{ name: 'Bash' }]];
  const first = parse(JSON.stringify({ messages: [asked, { ...answered, cache: true }], tools }));
  const second = parse(JSON.stringify({ messages: [asked, answered, asked], tools }), first);
  expect(second.value).toEqual({ messages: [asked, answered, asked], tools });
  expect(second.value.messages[0]).toBe(first.value.messages[0]);
  expect(second.value.tools[0]).toBe(first.value.tools[0]);
});

it.each([
  '{"a":[12]}',
  '{"a":[1],"a":2}',
  '{"__proto__":[1]}',
  '{"a":[1,]}',
  '{"a":[ ]}',
  '{"a":1}x',
  '\uFEFF{"a":1}',
  '{}',
])('reads %s as JSON.parse does', (text) =>
  expect(parse(text, parse('{"a":[1]}')).value).toStrictEqual(parseJson(text.replace('\uFEFF', ''))),
);

it('agrees with JSON.parse on any edit of an earlier request', async () => {
  const value = fc.jsonValue({ maxDepth: 2, stringUnit: fc.constantFrom('a', '"', '\\', ',', ']', '}', 'é') });
  const body = fc.dictionary(fc.constantFrom('a', 'b', '1', '"'), fc.oneof(value, fc.array(value)), { minKeys: 1 });
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(3),
    fc.constantFrom('', '1', ',1', ',"b":[2]', ' ', '"', '\\', ']', '{', ':', '\xff'),
  );
  await fc.assert(
    fc.property(body, fc.array(edit, { maxLength: 2 }), (original, edits) => {
      const before = Buffer.from(JSON.stringify(original));
      const after = edits.reduce((bytes, [place, cut, added]) => {
        const at = place % (bytes.length + 1);
        return Buffer.concat([bytes.subarray(0, at), Buffer.from(added, 'latin1'), bytes.subarray(at + cut)]);
      }, before);
      expect(parse(after, parse(before)).value).toStrictEqual(parseJson(after.toString()));
    }),
    { seed: 9, numRuns: 4000 },
  );
});
