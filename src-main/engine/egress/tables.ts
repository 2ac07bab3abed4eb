export const egressTablesShape = {};
export type EgressTables = object;
export const compileEgressTables = (_parsed: object): EgressTables => ({});
