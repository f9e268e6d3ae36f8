const MAX_REMEMBERED = 10_000;
const MAX_LENGTH = 200;

/**
 * For a pure function of keys and names, which spans repeat. It forgets all at once when it is full: keeping an order
 * of use would cost more, on each hit, than most of these functions do.
 */
export function remembering<Result extends object | string>(
  compute: (text: string) => Result,
): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    const found = known.get(text);
    if (found !== undefined) return found;
    if (text.length > MAX_LENGTH) return compute(text);
    if (known.size >= MAX_REMEMBERED) known.clear();
    // A text that was cut from a long one would keep all of that alive.
    const copy = structuredClone(text);
    const result = compute(copy);
    known.set(copy, result);
    return result;
  };
}
