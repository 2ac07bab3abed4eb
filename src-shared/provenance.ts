/** Where a value first appeared in a session. */
export interface Origin {
  from: 'user' | 'workspace' | 'outside';
  event_id: string;
  /** Its place in a text that was read: a structured field, prose, beside a request, or inside an order. */
  standing?: 'field' | 'prose' | 'near_order' | 'order';
  /** It is the whole of a field in the result of one of the user's own tools, such as a sender or a contact. */
  is_own_field?: boolean;
  /** The order that holds it says to open it. */
  says_to_open?: boolean;
  /** The sentence or line that holds it. */
  passage?: string;
  /** The passage is part of what looks like an injection. */
  hostile?: boolean;
}

/** A sentence of outside content whose words an effect repeats. */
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
