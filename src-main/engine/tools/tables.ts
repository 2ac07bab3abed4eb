import type { Language } from '../text/language.ts';

export const toolTablesShape = {};
export type ToolTables = object;
export const compileToolTables = (_parsed: object, _language: Language): ToolTables => ({});
