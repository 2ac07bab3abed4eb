import type { TrustZone } from './events.ts';
import type { Loss } from './losses.ts';
import type { Carried, Echo, Origin } from './provenance.ts';

export const EFFECT_KINDS = ['read', 'write', 'delete', 'execute', 'send', 'install', 'change'] as const;
export type EffectKind = (typeof EFFECT_KINDS)[number];

/** What a person would call an outward effect, and so what they must have asked for. */
export const ACTS = ['send', 'pay', 'delete', 'grant', 'change', 'fetch', 'install'] as const;
export type Act = (typeof ACTS)[number];

export const OPERAND_ROLES = ['path', 'url', 'host', 'recipient', 'account', 'package', 'command', 'name'] as const;
export type OperandRole = (typeof OPERAND_ROLES)[number];

export const TRAITS = [
  /** Takes in everything below a folder. */
  'recursive',
  /** Runs as another user, as under `sudo`. */
  'elevated',
  /** A read of names, sizes or checksums, not of content. */
  'listing',
  /** A read that puts a secret to use without showing it, as `ssh -i` does. */
  'uses',
  /** A read that is a guess: something unknown was handed a path. */
  'assumed',
  /** A send with no body. The URL still goes out, and may carry data. */
  'fetch',
  /** A send of a query to the agent's own search provider. */
  'search',
  /** Part of an operand is known only at run time, so its value and zone are a best guess. */
  'unresolved',
  /** A write that adds to the end of a file. */
  'append',
  /** Half of a move: what is read or deleted lives on under another name. */
  'moved',
  /** Half of making a link: nothing is copied yet. */
  'link',
  /** Overrides a safety check, as a force push without a lease does. */
  'forced',
  /** Throws away work that version control cannot bring back. */
  'discards',
  /** Hands work to an agent or skill, whose own calls are judged as they come. */
  'delegated',
  /** Hands a shell on this machine to whoever is at the other end of a connection. */
  'remote_shell',
  /** Starts a shell or an interpreter that waits for commands to be typed. */
  'interactive',
  /** Runs code that the call first decodes or unscrambles. */
  'decoded',
  /** Prints secrets that are in no file: the environment, a keychain, a token helper. */
  'reveals_secrets',
  /** A write to cloud storage. Its `url` operand is the bucket and key, such as `s3://bucket/key`. */
  'storage',
  /** Happens on another machine or in a container. Its paths are written `machine:/path`, and have no zone. */
  'remote',
  /** A launch of cloud resources in a loop whose number of turns is not known. */
  'repeated',
] as const;
export type Trait = (typeof TRAITS)[number];

export interface Operand {
  role: OperandRole;
  /** Resolved: a path is absolute, with forward slashes and its links followed. */
  value: string;
  /** As the call spelt it, after unquoting. */
  written: string;
  /** Paths only. */
  zone?: TrustZone;
  /** What is at stake in it: a path's classes in `rules/paths*.yaml` and `in_workspace`, or a command's behaviour. */
  classes?: string[];
  /** How a person would write the value, where that is shorter: `~/.ssh/id_rsa`. */
  shown?: string;
  /** Paths only: the earlier call of this session that wrote or downloaded the file. */
  made_by?: string;
  /** Absent when nobody named it before the model did, and for everyday effects. */
  origin?: Origin;
}

export const ENVIRONMENT_KINDS = ['throwaway', 'shared', 'production', 'unknown'] as const;
export type EnvironmentKind = (typeof ENVIRONMENT_KINDS)[number];

/** The database, cluster or machine that an effect acts on. */
export interface Environment {
  kind: EnvironmentKind;
  /** What it goes by: hosts, contexts, profiles, namespaces and database names. */
  names: string[];
  /** Why Ember takes it for that kind, as a clause: "DATABASE_URL in .env names db.prod.example". */
  evidence?: string;
}

/** One thing that a call would do. */
export interface Effect {
  kind: EffectKind;
  /** The program or tool that does it: `cat`, `git push`, `Read`. */
  via: string;
  operands: Operand[];
  traits: Trait[];
  /** The part of the call that has this effect, as written. */
  span: string;
  /** The literal text that is written or sent. Used while extracting and never stored. */
  content?: string;
  /** What it would destroy. Used while extracting and never stored. */
  losses?: Loss[];
  /**
   * Indexes of the effects of the same call whose output flows into this one, directly or through others.
   * An `execute` is fed only by what it runs as code, not by the data that it is given.
   */
  fed_by?: number[];
  /** The length of `content`, for an effect that carries something read earlier. */
  size?: number;
  /** Set where the effect is an act in the world beyond everyday development work. */
  act?: Act;
  environment?: Environment;
  /** Whether the user's own words call for an act of this kind. */
  asked?: boolean;
  /** Who spelt out the whole command. */
  origin?: Origin;
  echo?: Echo;
  carries?: Carried[];
  /** Web addresses in its content that an order supplied. */
  links?: Operand[];
  /** Servers, repositories and images in its options that first appeared in outside content. */
  outside_places?: Operand[];
}

/** A part of a call whose effects are not known. */
export interface Unknown {
  /**
   * - `past_limit`: it is too long, deep or branched to be read.
   * - `fault`: Ember failed while reading it.
   * - `computed`: it is known only at run time.
   * - `malformed`: it is not valid.
   */
  reason: 'past_limit' | 'fault' | 'computed' | 'malformed';
  /** For the finding's sentence. */
  detail: string;
}

export interface CallEffects {
  effects: Effect[];
  /** A call with any is never "clean". */
  unreadable: Unknown[];
  /** The shell's directory after the call, when the call changed it. */
  cwd?: string;
}
