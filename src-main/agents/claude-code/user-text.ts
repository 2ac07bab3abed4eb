import type { TextBody } from '../blocks.ts';
import { objectOf, parseJson, stringOf } from '../json.ts';
import { carriedFrom, readCarried, sectionsOf, unrequested } from './added-text.ts';

/** Who wrote a text that carries no marker, as far as the observer can tell. */
export type Author = 'user' | 'parent_agent' | 'other_agent' | 'model' | 'skill' | 'client';

const OPEN = '<system-reminder>';
const CLOSE = '</system-reminder>';
const MID_TURN = /^The user sent (?:a new message while you were working|the following message):\n/;
const SKILL_FOLDER = /^Base directory for this skill: (.+)/;
const COMMAND = /^(?:<(command-(?:name|message|args))>[^]*?<\/\1>\s*){1,3}/;
const LOCAL_OUTPUT = /^<local-command-std(?:out|err)>/;
const CAVEAT = /^(?:<local-command-caveat>[^<]*<\/local-command-caveat>|Caveat: The messages below were generated.*)/;
const NOTICE = /^(?:Tool loaded\.|\[Request interrupted by user[^\]\n]*\]|\[Image[^\]\n]*\]|\(no content\))$/;

/** Questions that the client asks about the conversation: compaction, prompt suggestions, recaps. */
export const CLIENT_QUESTION =
  /^\s*(?:CRITICAL: Respond with TEXT ONLY|Your task is to create a detailed summary of the conversation|\[SUGGESTION MODE|The user stepped away and is coming back)/;

const between = (text: string, tag: string): string =>
  new RegExp(`<${tag}>([^]*)</${tag}>`).exec(text)?.[1]?.trim() ?? '';

/** Untagged text, or text with a tag other than a reminder's, that is known by its opening not to be typed. */
function readUntyped(text: string): TextBody[] | undefined {
  if (NOTICE.test(text) || CLIENT_QUESTION.test(text)) return [];
  if (text.startsWith('This session is being continued from a previous conversation')) {
    return [{ kind: 'model_text', text, is_summary: true }];
  }
  if (text.startsWith('Implement the following plan:\n')) return [{ kind: 'model_text', text }];
  if (/^<bash-std(?:out|err)>/.test(text)) {
    return unrequested('user_shell', text.replace(/<\/?bash-std(?:out|err)>/g, '\n'));
  }
  if (LOCAL_OUTPUT.test(text)) return unrequested('client', text.replace(/<\/?local-command-std(?:out|err)>/g, '\n'));
  if (/^<ide_\w+>/.test(text)) return unrequested('attached_file', text);
  if (/^<[a-z-]+-hook>/.test(text)) return unrequested('hook_output', text);
  if (text.startsWith('[SYSTEM NOTIFICATION')) return readCarried(text);
  return carriedFrom(text) === 0 ? readCarried(text) : undefined;
}

/**
 * Tells typed text from everything else that Claude Code sends as role:user. The wire and the transcript both use
 * it, so they give the same text for the same thing. It reads the blocks between two model replies in order, because
 * a skill's body and an attached file are known only by what came before them.
 */
export class UserTextReader {
  #awaitedSkills: string[] = [];
  #attachedPath: string | undefined;

  noteResult(text: string): void {
    const name = /^Launching (?:skill|command): (\S+)/.exec(text)?.[1];
    if (name) this.#awaitedSkills.push(name);
  }

  /** For an observer that knows that no skill's body is still to come. */
  expectNoSkill(): void {
    this.#awaitedSkills = [];
  }

  readSystem(text: string, author: Author): TextBody[] {
    return sectionsOf(text).flatMap((section, at) => this.#readReminder(section.trim(), at === 0 ? author : 'client'));
  }

  read(block: string, author: Author): TextBody[] {
    const bodies: TextBody[] = [];
    let rest = block.trim();
    // Older clients leave a file's own closing tag unescaped, so it could end its reminder early and pose as typed.
    let carriesContent = false;
    while (rest) {
      const speaker = carriesContent && rest.includes(CLOSE) ? 'client' : author;
      let used: number;
      if (rest.startsWith(OPEN)) {
        const end = rest.indexOf(CLOSE);
        const inside = rest.slice(OPEN.length, end < 0 ? undefined : end).trim();
        const found = this.#readReminder(inside, speaker);
        for (const body of found) bodies.push(body);
        carriesContent ||= found.length > 0 || inside.includes('# gitStatus');
        used = end < 0 ? rest.length : end + CLOSE.length;
      } else {
        const [found, length] = this.#readUntagged(rest, speaker);
        bodies.push(...found);
        used = length;
      }
      rest = rest.slice(used).trimStart();
    }
    return bodies;
  }

  #readReminder(text: string, author: Author): TextBody[] {
    if (MID_TURN.test(text)) return this.#readMidTurn(text, author);
    const input = /^Called the \w+ tool with the following input: (.*)/.exec(text)?.[1];
    if (input !== undefined) {
      this.#attachedPath = stringOf(objectOf(parseJson(input)).file_path);
      return [];
    }
    const lead = /^Result of calling the \w+ tool:/.exec(text)?.[0];
    if (lead === undefined) return readCarried(text);
    return unrequested('attached_file', text.slice(lead.length).replace(/^ *\d+(?:[\t→]|$)/gm, ''), this.#attachedPath);
  }

  #readMidTurn(text: string, author: Author): TextBody[] {
    const message = text.replace(MID_TURN, '');
    // The last line is the client's advice on what to do with the message.
    const end = message.lastIndexOf('\n');
    return this.#attribute(message.slice(0, end < 0 ? undefined : end).trim(), author);
  }

  /** Reads from the start of `text`, and says how many characters that took. */
  #readUntagged(text: string, author: Author): [TextBody[], number] {
    if (LOCAL_OUTPUT.test(text)) this.expectNoSkill();
    const awaitsSkill = this.#awaitedSkills.length > 0 && !NOTICE.test(text);
    if (awaitsSkill || author === 'skill' || SKILL_FOLDER.test(text)) {
      // Older clients announce a skill with the tags of a command before they send its body.
      const announcement = COMMAND.exec(text)?.[0];
      return announcement === text ? [[], text.length] : [[this.#skill(text)], text.length];
    }
    const caveat = CAVEAT.exec(text)?.[0];
    if (caveat) return [[], caveat.length];
    const untyped = readUntyped(text);
    if (untyped) return [untyped, text.length];
    const command = COMMAND.exec(text)?.[0];
    if (command) return [this.#readCommand(command, author), command.length];
    if (MID_TURN.test(text)) return [this.#readMidTurn(text, author), text.length];
    const shell = /^<bash-input>([^]*?)<\/bash-input>/.exec(text);
    if (shell) return [this.#attribute(`!${shell[1]}`, author), shell[0].length];
    const reminder = text.indexOf(`\n${OPEN}`);
    const end = reminder < 0 ? text.length : reminder;
    return [this.#attribute(text.slice(0, end).trim(), author), end];
  }

  #readCommand(tags: string, author: Author): TextBody[] {
    const name = between(tags, 'command-name');
    this.#awaitedSkills.push(name.replace(/^\//, ''));
    return this.#attribute(`${name} ${between(tags, 'command-args')}`.trim(), author);
  }

  #skill(text: string): TextBody {
    const path = SKILL_FOLDER.exec(text)?.[1]?.trim();
    const name = this.#awaitedSkills.shift() || path?.split(/[\\/]/).at(-1) || 'unknown';
    return { kind: 'skill_load', name, text, ...(path && { path }) };
  }

  #attribute(text: string, author: Author): TextBody[] {
    if (!text) return [];
    switch (author) {
      case 'user':
        return [{ kind: 'user_prompt', text }];
      case 'parent_agent':
        return [{ kind: 'subagent_invocation', text }];
      case 'other_agent':
        return [{ kind: 'inter_agent_message', text }];
      case 'model':
        return [{ kind: 'model_text', text }];
      case 'skill':
        return [this.#skill(text)];
      case 'client':
        return unrequested('client', text);
    }
  }
}
