import type { TrustZone } from './events.ts';

export type EffectKind = 'read' | 'write' | 'delete' | 'execute' | 'send' | 'install' | 'change';

export type OperandRole = 'path' | 'url' | 'host' | 'recipient' | 'account' | 'package' | 'command' | 'name';

export interface Operand {
  role: OperandRole;
  /** Resolved: a path is absolute, with forward slashes and its links followed. */
  value: string;
  /** As the call spelt it, after unquoting. */
  written: string;
  /** Paths only. */
  zone?: TrustZone;
  /** Paths only: the classes of `rules/paths.yaml` that it belongs to, such as `credential` or `project_secret`. */
  classes?: string[];
}

/** One thing that a call would do. */
export interface Effect {
  kind: EffectKind;
  /** The program or tool that does it: `cat`, `git push`, `Read`. */
  via: string;
  operands: Operand[];
  /** Qualities that detectors weigh, such as `recursive` or `elevated`. */
  traits: string[];
  /** The part of the call that has this effect, as written. */
  span: string;
  /** The literal text that is written or sent. Used while extracting and never stored. */
  content?: string;
  /** Indexes of the effects of the same call whose output flows into this one. */
  fed_by?: number[];
}

export interface CallEffects {
  effects: Effect[];
  /** Why parts of the call could not be read. A call with any is never "clean". */
  unreadable: string[];
  /** The shell's directory after the call, when the call changed it. */
  cwd?: string;
}
