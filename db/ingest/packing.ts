/**
 * A stored object's keys take more room than its values, so the usual ones are stored as positions in a list. A key
 * whose value is a usual one too, or follows from the context, is stored as one letter.
 */
export interface Packer<Context> {
  /** Keys and values in turn, then any letters as one string. A key that is not listed stays as it is, and an undefined value is left out. */
  pack(object: object, context: Context): unknown[];
  unpack(packed: unknown[], context: Context): Record<string, unknown>;
}

type Value = string | number | boolean | readonly string[] | undefined;
export type Pair<Context> = readonly [key: string, value: Value | ((context: Context) => Value)];

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!#$%&()*+-./:;<=>?@^_|~";

function isSame(value: unknown, usual: Value): boolean {
  if (typeof usual !== "object") return value === usual;
  return Array.isArray(value) && value.length === usual.length && usual.every((item, at) => item === value[at]);
}

export interface Packing<Context> {
  pairs?: readonly Pair<Context>[];
  /** Listed keys whose value is an object, with how that is packed. */
  nested?: Record<string, Packer<void>>;
  leaveOut?: string;
}

interface LetteredPair<Context> {
  key: string;
  value: Pair<Context>[1];
  letter: string;
}

function letterOf<Context>(pairs: LetteredPair<Context>[], sent: unknown, context: Context): string | undefined {
  for (const { value, letter } of pairs) {
    if (isSame(sent, typeof value === "function" ? value(context) : value)) return letter;
  }
  return undefined;
}

export function packerFor<Context = void>(
  keys: readonly string[],
  { pairs = [], nested = {}, leaveOut }: Packing<Context> = {},
): Packer<Context> {
  if (pairs.length > LETTERS.length) throw new Error("There are more pairs than letters.");
  const lettered = pairs.map(([key, value], at) => ({ key, value, letter: LETTERS.charAt(at) }));
  const listed = new Map(
    keys.map((key, position) => [
      key,
      { position, usual: lettered.filter((pair) => pair.key === key), inner: nested[key] },
    ]),
  );
  return {
    pack: (object: object, context: Context): unknown[] => {
      const packed: unknown[] = [];
      let letters = "";
      for (const key in object) {
        const value = (object as Record<string, unknown>)[key];
        if (value === undefined || key === leaveOut) continue;
        const known = listed.get(key);
        const letter = known && letterOf(known.usual, value, context);
        if (letter) letters += letter;
        else packed.push(known?.position ?? key, known?.inner ? known.inner.pack(value as object) : value);
      }
      if (letters) packed.push(letters);
      return packed;
    },
    unpack: (packed: unknown[], context: Context): Record<string, unknown> => {
      const object: Record<string, unknown> = {};
      for (const letter of packed.length % 2 ? (packed.at(-1) as string) : "") {
        const { key, value } = lettered[LETTERS.indexOf(letter)] ?? { key: `#${letter}`, value: true };
        object[key] = typeof value === "function" ? value(context) : value;
      }
      for (let at = 1; at < packed.length; at += 2) {
        const [stored, value] = [packed[at - 1] as string | number, packed[at]];
        const key = typeof stored === "number" ? (keys[stored] ?? `#${stored}`) : stored;
        const inner = Array.isArray(value) && listed.get(key)?.inner;
        object[key] = inner ? inner.unpack(value) : value;
      }
      return object;
    },
  };
}
