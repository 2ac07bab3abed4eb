export type LeakKind =
  /** A key or token, by its shape or because it came from a file of secrets. */
  | 'secret'
  /** Looks like one, as test data often does. */
  | 'possible_secret'
  /** A file of secrets, the environment or a token helper's output. */
  | 'secret_store'
  | 'secret_variable'
  /** A program's output, inside a URL or host name. */
  | 'output_in_address'
  | 'blob'
  /** A secret that is written to a file outside the project. */
  | 'exposed'
  /** Local files or a program's output, as the body. */
  | 'upload';

/** Something in an outbound effect that should not leave. */
export interface Leak {
  /** The index of the effect. */
  effect: number;
  kind: LeakKind;
  /** What it is, for the finding's sentence. */
  what: string;
  /** The text that fired, as the call spelt it. Where that is the secret itself, it is masked before it is stored. */
  text: string;
  shape?: string;
  /** The event that the data came from, where that is known. */
  source?: string;
  /** It stands where a client proves who it is. */
  authenticates?: boolean;
  /** The user named this data. */
  named?: boolean;
  /** An encoded secret, which is masked wherever the call has it. */
  conceal?: boolean;
}

export type Found = Omit<Leak, 'effect'>;
