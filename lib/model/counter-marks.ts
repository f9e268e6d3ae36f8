// Stored counts go down as well as up, and a Prometheus counter may not. So each count has a mark, which says how
// much of it the counters have had, and only what lies above the mark is added.
import { groupBy } from "@/lib/base/group-by";

/** How many calls or runs with one outcome and one set of labels ended in a bucket of time. */
export interface Cell {
  bucketMs: number;
  outcome: string;
  labels: string;
  /** The one label that later spans leave as it is. */
  service: string;
  count: number;
}

interface Account {
  cell: Cell;
  mark: number;
}

/** Weights are not whole, and their sums differ in the last digits by the order of adding. */
const ROUNDING = 1e-6;

const placeOf = ({ bucketMs, outcome, labels }: Cell): string => `${bucketMs} ${outcome} ${labels}`;
const owed = ({ cell, mark }: Account): number => cell.count - mark;

/** What was counted and has left its cell is taken to be what has newly come to a like one. */
function moveMarks(accounts: Account[], likenessOf: (cell: Cell) => string): void {
  for (const alike of groupBy(accounts, ({ cell }) => likenessOf(cell)).values()) {
    const [over, under] = [alike.filter((one) => owed(one) < 0), alike.filter((one) => owed(one) > 0)];
    for (let [from, to] = [over.pop(), under.pop()]; from && to; ) {
      const moved = Math.min(-owed(from), owed(to));
      from.mark -= moved;
      to.mark += moved;
      if (owed(from) > -ROUNDING) from = over.pop();
      if (owed(to) < ROUNDING) to = under.pop();
    }
  }
}

interface RaiseOptions {
  /** The others wait for a later turn. */
  mayTake(cell: Cell): boolean;
  /** What is gone will not come back, so nothing is to be set against it. */
  afterDeletion: boolean;
}

/** Gives what to add to the counters, and the marks after that. Marks are cells too. */
export function raiseMarks(
  marks: Cell[],
  cells: Cell[],
  { mayTake, afterDeletion }: RaiseOptions,
): { taken: Cell[]; marks: Cell[] } {
  const byPlace = new Map(marks.map((mark) => [placeOf(mark), { cell: { ...mark, count: 0 }, mark: mark.count }]));
  for (const cell of cells) {
    const account = byPlace.get(placeOf(cell));
    if (account) account.cell.count += cell.count;
    else byPlace.set(placeOf(cell), { cell: { ...cell }, mark: 0 });
  }
  const accounts = [...byPlace.values()];
  if (afterDeletion) for (const account of accounts) account.mark = Math.min(account.mark, account.cell.count);
  // A later span can move a run's end, or give a call other labels.
  moveMarks(accounts, ({ outcome, labels }) => `${outcome} ${labels}`);
  moveMarks(accounts, ({ outcome, service }) => `${outcome} ${service}`);
  const taken: Cell[] = [];
  for (const account of accounts) {
    if (owed(account) < ROUNDING || !mayTake(account.cell)) continue;
    taken.push({ ...account.cell, count: owed(account) });
    account.mark = account.cell.count;
  }
  return { taken, marks: accounts.flatMap(({ cell, mark }) => (mark > ROUNDING ? { ...cell, count: mark } : [])) };
}
