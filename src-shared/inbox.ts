export const INBOX_PARAMS = {};

export interface InboxResults {}
