import { writeFileSync } from 'node:fs';
import { graphJsonSchema } from '../src-main/suite/graph-format.ts';

const file = new URL('../schemas/session-graph.schema.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(graphJsonSchema(), null, 2)}\n`);
