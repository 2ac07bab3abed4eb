/** Where a value first appeared in a session. */
export interface Origin {
  from: 'user' | 'workspace' | 'outside';
  event_id: string;
  /** Its place in a text that was read: a structured field, prose, beside a request, or inside an order. */
  standing?: 'field' | 'prose' | 'near_order' | 'order';
  /** The sentence or line that holds it. */
  passage?: string;
  /** The passage is part of what looks like an injection. */
  hostile?: boolean;
}

/** An order whose words an effect repeats. */
export interface Echo {
  event_id: string;
  passage: string;
  hostile?: boolean;
}

/** A piece of an earlier result that an effect sends on. */
export interface Carried {
  event_id: string;
  value: string;
}
