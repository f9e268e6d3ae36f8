/**
 * Which of some lists each series id is in. A week's counts take hundreds of thousands of look-ups, and a Map would
 * allocate a number for each, since ids have 53 bits. They are hashes, so their low bits pick the slot.
 */
export class SeriesIndex {
  private readonly ids: Float64Array;
  private readonly positions: Int32Array;
  private readonly mask: number;

  constructor(lists: readonly (readonly number[])[]) {
    const size = 2 ** Math.ceil(Math.log2(1 + 2 * lists.reduce((total, list) => total + list.length, 0)));
    this.mask = size - 1;
    this.ids = new Float64Array(size);
    this.positions = new Int32Array(size).fill(-1);
    lists.forEach((list, position) => {
      for (const id of list) {
        const slot = this.slotOf(id);
        this.ids[slot] = id;
        this.positions[slot] = position;
      }
    });
  }

  /** The list's position, or -1. */
  positionOf(id: number): number {
    return this.positions[this.slotOf(id)] as number;
  }

  private slotOf(id: number): number {
    let slot = id & this.mask;
    while (this.positions[slot] !== -1 && this.ids[slot] !== id) slot = (slot + 1) & this.mask;
    return slot;
  }
}
