const float = new Float64Array(1);
const words = new Int32Array(float.buffer);
const lanes = new Int32Array(2);
const [ABSENT, NUMBER] = [-1, -2];

function mix(word: number): void {
  const low = Math.imul((lanes[0] as number) ^ word, 0x9e3779b1);
  const high = Math.imul((lanes[1] as number) ^ word, 0x85ebca77);
  lanes[0] = (low ^ (low >>> 15)) + high;
  lanes[1] = (high ^ (high >>> 13)) + (lanes[0] as number);
}

/**
 * 53 bits that tell one state of a row from another. A long trace's entries are hashed each time it is derived, and
 * this is several times as fast as SHA-256 of their JSON. It is not for ids.
 */
export function digestOf<Row>(row: Row, values: ((row: Row) => unknown)[]): number {
  lanes[0] = 1;
  lanes[1] = 2;
  for (const read of values) {
    const value = read(row);
    if (value === null || value === undefined) mix(ABSENT);
    else if (typeof value === "string") {
      mix(value.length);
      for (let at = 0; at < value.length; at++) mix(value.charCodeAt(at));
    } else {
      float[0] = Number(value) + 0;
      mix(NUMBER);
      mix(words[0] as number);
      mix(words[1] as number);
    }
  }
  mix(0);
  return ((lanes[1] as number) >>> 11) * 2 ** 32 + ((lanes[0] as number) >>> 0);
}
