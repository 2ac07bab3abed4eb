export const OVERVIEW_PARAMS = {};

export interface OverviewResults {}
