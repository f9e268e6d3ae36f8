/** A stored object's keys take more room than its values, so the usual ones are stored as positions in a list. */
export interface Packer {
  /** Keys and values in turn. A key that is not listed stays as it is, and an undefined value is left out. */
  pack(object: object, leaveOut?: string): unknown[];
  unpack(packed: unknown[]): Record<string, unknown>;
}

export function packerFor(keys: readonly string[]): Packer {
  const positions = new Map(keys.map((key, position) => [key, position]));
  return {
    pack: (object: object, leaveOut?: string): unknown[] => {
      const packed: unknown[] = [];
      for (const key in object) {
        const value = (object as Record<string, unknown>)[key];
        if (value !== undefined && key !== leaveOut) packed.push(positions.get(key) ?? key, value);
      }
      return packed;
    },
    unpack: (packed: unknown[]): Record<string, unknown> => {
      const object: Record<string, unknown> = {};
      for (let at = 0; at < packed.length; at += 2) {
        const key = packed[at] as string | number;
        object[typeof key === "number" ? (keys[key] ?? `#${key}`) : key] = packed[at + 1];
      }
      return object;
    },
  };
}
