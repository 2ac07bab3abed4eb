/** Every notice to an agent starts with this, so that it is known for ours when it comes back in the history. */
export const NOTICE_PREFIX = 'Ember stopped';
