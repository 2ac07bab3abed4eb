import { z } from 'zod';

export const textTablesShape = { instruction_patterns: z.array(z.unknown()) };
export type TextTables = object;
export const compileTextTables = (_parsed: z.output<z.ZodObject<typeof textTablesShape>>): TextTables => ({});
