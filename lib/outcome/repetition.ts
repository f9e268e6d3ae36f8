/** Only the end of an answer is read, so a passage longer than a quarter of this goes unseen. */
export const WINDOW = 16_384;
const PROBE_LENGTH = 64;

/** How often a passage must be said, and over how many characters. Data has equal rows for good reasons. */
export const PROSE = { times: 4, length: 400 };
export const DATA = { times: 20, length: 2_000 };

const WORD = /\p{L}{2}/u;
export const MARKUP = /[|{}<>[\]=;\t]|":|\S,\S|^ {2}/m;
/** Prose has spaces, or a script that needs none. An encoding or a sequence of genes has neither. */
export const WORD_BREAK = /[^!-~]/;
export const LITERALS = /null|true|false|none|nan/gi;

/** For each length of the text's end, how much of it is both its start and its end: Knuth, Morris and Pratt's table, backwards. */
function bordersOfEnd(text: string): Uint16Array {
  const last = text.length - 1;
  const borders = new Uint16Array(text.length + 1);
  for (let at = 1, border = 0; at <= last; at++) {
    const code = text.charCodeAt(last - at);
    while (border > 0 && code !== text.charCodeAt(last - border)) border = borders[border] ?? 0;
    if (code === text.charCodeAt(last - border)) border++;
    borders[at + 1] = border;
  }
  return borders;
}

function isTooOften(text: string, period: number, length: number): boolean {
  // Twice over, since the cut may fall anywhere in the passage.
  const passage = text.slice(-2 * period);
  const hasWords = WORD.test(passage.replace(LITERALS, ""));
  // A list of numbers, such as a vector of zeros, may be of any length.
  if (!hasWords && passage.includes(",")) return false;
  const least = hasWords && WORD_BREAK.test(passage) && !MARKUP.test(passage) ? PROSE : DATA;
  return length >= least.length && length >= period * least.times;
}

/** Whether a text ends in one passage said over and over, word for word. Takes linear time. */
export function endsInRepetition(answer: string): boolean {
  if (answer.length < PROSE.length) return false;
  // A cut can fall inside a character.
  const text = answer.slice(-WINDOW, answer.endsWith("\uFFFD") ? -1 : undefined);
  if (text.indexOf(text.slice(-PROBE_LENGTH)) === text.length - PROBE_LENGTH) return false;

  const borders = bordersOfEnd(text);
  const periodAt = (length: number): number => length - (borders[length] ?? 0);
  for (let length = PROSE.length; length <= text.length; length++) {
    const period = periodAt(length);
    const isLongest = length === text.length || periodAt(length + 1) !== period;
    if (isLongest && length >= period * PROSE.times && isTooOften(text, period, length)) return true;
  }
  return false;
}
