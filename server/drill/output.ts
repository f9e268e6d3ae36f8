// What a run printed that the normal run did not. An application that noticed an ending says something new.
import { isModelWord } from "./lines";
import type { Outcome } from "./run-command";

/** How programs print a missing value. */
export const NOTHING = /^(none|null|undefined|nil)$/;

/** A program that prints every reply's finish word, or the whole reply, says these without having noticed anything. */
const FINISH_WORDS =
  /^(length|max_tokens|max_output_tokens|incomplete|refusal|content_filter|prohibited_content|pause_turn)$/;

/** Values of a field, which may or may not be about the ending. */
const FIELD_VALUES = /^(unknown|other|true|false)$/;

/** Words with which a program owns up to a bad ending. */
const OWNS_UP =
  /^(cut|truncat|partial|unfinished|interrupt|broke|shorten|limit|exceed|refus|declin|block|filter|empty|blank|paus|overload|busy|unavailable|unable|sorry|cannot|couldn|warn|retry|again|later|stopped|early|skip|no$|nothing)/;

/** Words and signs such as … and ⚠, without ids, times and counts, which differ between any two runs. */
export function wordsOf(text: string): string[] {
  const plain = text.toLowerCase().replace(/[\w-]+/g, (word) => (/\d/.test(word) ? " " : word));
  const words = plain.match(/[\p{L}_]+|\.{3}|[…\p{Extended_Pictographic}]/gu) ?? [];
  return words.filter((word) => !isModelWord(word));
}

function added(text: string, normal: string): string[] {
  const left = new Map<string, number>();
  for (const word of wordsOf(normal)) left.set(word, (left.get(word) ?? 0) + 1);
  return wordsOf(text).filter((word) => (left.set(word, (left.get(word) ?? 0) - 1).get(word) ?? 0) < 0);
}

export interface News {
  /** On either stream. */
  words: string[];
  /** It says, in words of its own, that something went wrong. */
  ownsUp: boolean;
  /** Standard output has words of the program's own that the normal run's lacks. */
  hasMessage: boolean;
  /** Standard output lacks words of the program's own, such as a "Saved" that follows a good answer. */
  holdsBack: boolean;
  /** Standard output is the normal run's, with a blank or a missing value where the answer stood. */
  isBlank: boolean;
}

/** `answers` is all that the model said in the normal run. */
export function newsOf(run: Outcome, normal: Outcome, answers = ""): News {
  const answerWords = new Set(wordsOf(answers));
  const holdsBack = added(normal.stdout, run.stdout).some((word) => !answerWords.has(word));
  const printed = added(run.stdout, normal.stdout);
  const words = [...printed, ...added(run.stderr, normal.stderr)];
  const lineCount = ({ stdout }: Outcome): number => stdout.split("\n").length;
  const keptItsPlace = printed.length > 0 || (run.stdout !== "" && lineCount(run) === lineCount(normal));
  const isOwn = (word: string): boolean => ![FINISH_WORDS, FIELD_VALUES, NOTHING].some((words) => words.test(word));
  // On a line of its own, and not in the place of the normal one, a finish word is a message.
  const hasNewLine =
    lineCount(run) > lineCount(normal) || run.stderr.split("\n").length > normal.stderr.split("\n").length;
  return {
    words,
    ownsUp: words.some((word) => (isOwn(word) ? OWNS_UP.test(word) : hasNewLine && FINISH_WORDS.test(word))),
    hasMessage: printed.some(isOwn),
    holdsBack,
    isBlank: keptItsPlace && !holdsBack && words.every((word) => NOTHING.test(word)),
  };
}

export const holds = (text: string, mark: string): boolean => text.toLowerCase().includes(mark.toLowerCase());
