import { type CellName, cellNameOf, type NumberedSeries, type SeriesEnding } from "@/lib/changes/source";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import type { OwnName } from "@/lib/model/own-dimensions";
import { type Grouping, groupingOf } from "@/lib/model/series-groups";
import { type SeriesDigest, type SeriesTable, type StoredSeries, withRoom } from "@/lib/model/series-table";

const ENDING_COLUMNS = [
  ...ENDING_KEYS.map((key) => (key === "outcome" ? "outcomes" : key)),
  "weight" as const,
  "provisional" as const,
];

/** Naming a cell takes longer than all else that a search does with a series, so it is done once. By position. */
class Names implements SeriesDigest {
  readonly ids: string[] = [];
  readonly cells: CellName[] = [];
  private readonly byKey = new Map<string, CellName>();

  constructor(private readonly own: OwnName[]) {}

  add(series: StoredSeries): void {
    const named = cellNameOf(series, this.own);
    if (!this.byKey.has(named.key)) this.byKey.set(named.key, named);
    this.cells.push(this.byKey.get(named.key) as CellName);
    this.ids.push(String(series.id));
  }
}

/** What one search knows of one table. */
interface Met {
  /** By position: one more than the number. */
  seen: Int32Array;
  names: () => Names;
  grouping: () => Grouping;
  /** By group. */
  endings: SeriesEnding[];
}

/** Numbers the series that a search meets. They keep their numbers if the table is read anew between two of its reads. */
export class SeriesNumbers implements NumberedSeries {
  readonly ids: string[] = [];
  readonly cells: CellName[] = [];
  readonly endings: SeriesEnding[] = [];
  private readonly tables = new Map<SeriesTable, Met>();
  private readonly countedCells = new Map<CellName, CellName>();
  private readonly matches: (series: StoredSeries) => boolean;

  constructor(
    filter: TraceFilter,
    private readonly own: OwnName[],
    private readonly countedName: (operation: string) => string,
  ) {
    this.matches = seriesMatcher(filter, ENDING_KEYS);
  }

  numberOf(id: string): number | undefined {
    for (const [table, { seen }] of this.tables) {
      const found = seen[table.positionOf(Number(id)) ?? seen.length];
      if (found) return found - 1;
    }
    return undefined;
  }

  /** Puts in place of each position in the table the number of its series. */
  renumber(table: SeriesTable, positions: Int32Array): void {
    const met = this.metIn(table);
    met.seen = withRoom(met.seen, table.rows.length);
    const [{ seen }, names, grouping] = [met, met.names(), met.grouping()];
    for (let row = 0; row < positions.length; row++) {
      const position = positions[row] as number;
      seen[position] ||= this.meet(position, met, names, grouping) + 1;
      positions[row] = (seen[position] as number) - 1;
    }
  }

  private metIn(table: SeriesTable): Met {
    const met = this.tables.get(table) ?? {
      seen: new Int32Array(0),
      names: table.digest(`cells ${JSON.stringify(this.own)}`, () => new Names(this.own)),
      grouping: groupingOf(table, ENDING_COLUMNS),
      endings: [],
    };
    this.tables.set(table, met);
    return met;
  }

  private meet(position: number, { endings }: Met, names: Names, { groupOf, members }: Grouping): number {
    const id = names.ids[position] as string;
    const known = this.tables.size > 1 ? this.numberOf(id) : undefined;
    if (known !== undefined) return known;
    const group = groupOf[position] as number;
    endings[group] ??= this.endingOf(members[group] as StoredSeries);
    this.endings.push(endings[group]);
    this.cells.push(this.counted(names.cells[position] as CellName));
    return this.ids.push(id) - 1;
  }

  private endingOf(series: StoredSeries): SeriesEnding {
    const { outcomes, ending, cause, weight, provisional } = series;
    return {
      outcomes,
      ending,
      cause,
      weight: weight ?? 1,
      provisional: provisional === true,
      matches: this.matches(series),
    };
  }

  /** With the filter value that finds just its operation. */
  private counted(cell: CellName): CellName {
    const known = this.countedCells.get(cell);
    if (known) return known;
    const { dimensions } = cell;
    const operation = dimensions.operation && this.countedName(dimensions.operation);
    const counted = operation === dimensions.operation ? cell : cellNameOf({ ...dimensions, operation }, this.own);
    this.countedCells.set(cell, counted);
    return counted;
  }
}
