import { LRUCache } from "lru-cache";
import { DAY_MS, HOUR_MS } from "@/lib/base/time";
import { DIMENSION_COLUMNS } from "@/lib/model/dimensions";
import type { Series } from "@/lib/model/entries";
import { type OwnDimension, type OwnName, ownName } from "@/lib/model/own-dimensions";
import {
  type KnownCombination,
  type KnownValue,
  LIMITED_DIMENSIONS,
  OVERFLOW_VALUE,
  ValueLimit,
} from "@/lib/model/value-limit";
import { WeightLimit } from "@/lib/model/weight-limit";
import { type Columns, withRows } from "../core/bulk";
import type { Database, Sql } from "../core/connect";
import { contentId } from "../core/content-id";
import { LOCKS } from "../core/locks";
import type { Resource } from "./span-rows";

export interface SeriesRow extends Series {
  id: number;
}

/** A project's own dimensions, as of one version. */
interface Own {
  version: number;
  dimensions: (Pick<OwnDimension, "key" | "addedMs"> & { name: OwnName })[];
}

/** The transaction was derived by other dimensions than the project now has, and must be done again. */
export class DimensionsChanged extends Error {}

interface Memory {
  /** By project. Each transaction checks the version before it commits. */
  own: LRUCache<number, Own>;
  /** By project and day. */
  limits: LRUCache<string, Promise<ValueLimit>>;
  /** The operations that were in use before they were renamed. Nothing stored can refer to any other former name. */
  formerNames: LRUCache<number, Set<string | null>>;
  weights: LRUCache<number, WeightLimit>;
  series: LRUCache<string, SeriesRow>;
  /** Ids that were committed, though a sweep may have deleted them since. They expire so that `last_used` stays fresh. */
  saved: LRUCache<number, true>;
}

/**
 * Deriving `history` again is no use of its series: they keep the day of their entries, no stored value counts as
 * new however old it is, and none is taken from the allowance of what `arrives`.
 */
export type SeriesOrigin = "arrives" | "history";

const memories = { arrives: new WeakMap<Database, Memory>(), history: new WeakMap<Database, Memory>() };

function memoryOf(db: Database, source: SeriesOrigin): Memory {
  const memory = memories[source].get(db) ?? {
    own: new LRUCache({ max: 1000 }),
    limits: new LRUCache({ max: 1000, ttl: DAY_MS }),
    formerNames: new LRUCache({ max: 1000, ttl: DAY_MS }),
    weights: new LRUCache({ max: 1000, ttl: DAY_MS }),
    series: new LRUCache({ max: 50_000, ttl: DAY_MS }),
    saved: new LRUCache({ max: 100_000, ttl: 6 * HOUR_MS }),
  };
  memories[source].set(db, memory);
  return memory;
}

/** Stored ids hash these by position, so the list never changes. */
const FIRST_COLUMNS = [
  ...(["service", "environment", "release", "operation", "prompt_version", "trace_name", "model", "provider"] as const),
  ...(["unknown_finish", "kind", "cause", "error_kind", "impact", "sender", "dropped_fields"] as const),
];
/** Hashed by name and only when set, so that a new dimension changes no id. */
const LATER_COLUMNS = [
  ...DIMENSION_COLUMNS,
  ...(["former_operation", "clock_ahead", "agent_only", "provisional"] as const),
]
  .filter((column): boolean => !FIRST_COLUMNS.some((first) => first === column))
  .sort();
const SERIES_TEXT_COLUMNS = [...FIRST_COLUMNS, ...LATER_COLUMNS];

async function readOwn(sql: Sql, projectId: number): Promise<Own> {
  const [project] = await sql<{ version: number; dimensions: OwnDimension[] }[]>`
    select dimensions_version as version, dimensions from projects where id = ${projectId}`;
  const dimensions = (project?.dimensions ?? []).map(({ key, addedMs }) => ({ key, addedMs, name: ownName(key) }));
  // Their order in the settings changes no id.
  return { version: project?.version ?? 0, dimensions: dimensions.sort((a, b) => (a.key < b.key ? -1 : 1)) };
}

async function readLimit(
  sql: Sql,
  projectId: number,
  own: Own,
  source: SeriesOrigin,
  today: string,
): Promise<ValueLimit> {
  const spent = sql`
    case when ${source === "arrives"} and bool_and((first_used = ${today}::text::date) is true)
      then case when bool_and(kind = 'trace' and agent_only is null) then 'others' else 'runs' end end`;
  const inUse = sql`s.project_id = ${projectId} and (${source === "history"} or s.last_used > current_date - 30)`;
  const dimensions = LIMITED_DIMENSIONS.map((dimension) => `('${dimension}', s.${dimension})`).join(", ");
  const known = await sql<KnownValue[]>`
    select case when dimension <> 'service' then s.service end as service, dimension, value, ${spent} as spent
    from series s, lateral (values ${sql.unsafe(dimensions)}) as known (dimension, value)
    where ${inUse} and value <> ${OVERFLOW_VALUE}
    group by 1, 2, 3`;
  const names = own.dimensions.map(({ name }) => name);
  if (names.length === 0) return new ValueLimit(known);
  const combinations = await sql<KnownCombination[]>`
    select service, own, ${spent} as spent from series s where ${inUse} and own - ${names}::text[] = '{}' group by 1, 2`;
  return new ValueLimit(known, names, combinations);
}

/** Today's allowances, read once however many batches wait for them. */
function limitOf(db: Database, projectId: number, own: Own, source: SeriesOrigin): Promise<ValueLimit> {
  const { limits } = memoryOf(db, source);
  const today = new Date().toISOString().slice(0, 10);
  const key = `${projectId} ${own.version} ${today}`;
  const known = limits.get(key);
  if (known) return known;
  const limit = readLimit(db.reader, projectId, own, source, today);
  limits.set(key, limit);
  limit.catch(() => limits.delete(key));
  return limit;
}

function insertOrTouch(table: string): (names: string, select: string) => string {
  return (names, select) =>
    `insert into ${table} (${names}) ${select} order by id on conflict (id) do update set last_used = greatest(${table}.last_used, excluded.last_used), doubted_by = null`;
}

function keyOf(projectId: number, { dimensions }: Own, series: Series): string {
  const parts: unknown[] = [projectId, series.outcomes, series.streaming];
  for (const column of FIRST_COLUMNS) parts.push(series[column]);
  for (const column of LATER_COLUMNS) if (series[column]) parts.push(column, series[column]);
  if (series.weight) parts.push("weight", series.weight);
  for (const { name, addedMs } of dimensions) if (series[name]) parts.push(name, addedMs, series[name]);
  return parts.join("\0");
}

async function weightLimitOf(db: Database, { weights }: Memory, projectId: number): Promise<WeightLimit> {
  if (!weights.has(projectId)) {
    const known = await db.reader<{ weight: number }[]>`
      select distinct weight from series where project_id = ${projectId} and last_used > current_date - 30 and weight is not null`;
    if (!weights.has(projectId)) weights.set(projectId, new WeightLimit(known.map(({ weight }) => weight)));
  }
  return weights.get(projectId) as WeightLimit;
}

/** Collects the series and resources that one transaction refers to, and saves those the database may lack. */
export class Catalog {
  private readonly series = new Map<number, SeriesRow>();
  private readonly resources = new Map<number, Resource>();
  private readonly lastUsedMs = new Map<number, number>();

  private constructor(
    private readonly memory: Memory,
    private readonly limit: ValueLimit,
    private readonly formerNames: Set<string | null>,
    private readonly weights: WeightLimit,
    readonly projectId: number,
    private readonly own: Own,
    private readonly source: SeriesOrigin,
  ) {}

  static async open(db: Database, projectId: number, source: SeriesOrigin = "arrives"): Promise<Catalog> {
    const memory = memoryOf(db, source);
    // History is derived for the sake of a change, so it would often have the wrong ones.
    const own = (source === "arrives" && memory.own.get(projectId)) || (await readOwn(db.reader, projectId));
    memory.own.set(projectId, own);
    const limit = await limitOf(db, projectId, own, source);
    let formerNames = memory.formerNames.get(projectId);
    if (!formerNames) {
      const rows = await db.reader<{ name: string | null }[]>`
        select distinct former_operation as name from series where project_id = ${projectId}`;
      formerNames = new Set([null, ...rows.map(({ name }) => name)]);
      memory.formerNames.set(projectId, formerNames);
    }
    return new Catalog(memory, limit, formerNames, await weightLimitOf(db, memory, projectId), projectId, own, source);
  }

  /** `kept` holds the attributes of the entry. */
  seriesId(given: Series, startMs: number = Date.now(), kept?: Record<string, string>): number {
    let series = this.formerNames.has(given.former_operation) ? given : { ...given, former_operation: null };
    if (series.weight) series = { ...series, weight: this.weights.apply(series.weight, startMs) };
    for (const { key, name } of this.own.dimensions)
      if (kept && Object.hasOwn(kept, key)) series = { ...series, [name]: kept[key] };
    const key = keyOf(this.projectId, this.own, series);
    let row = this.memory.series.get(key);
    if (!row) {
      const limited = this.limit.apply(series);
      // What did not fit is not remembered: it would push out the rest, and tomorrow it may fit.
      const filedKey = limited === series ? key : keyOf(this.projectId, this.own, limited);
      row = this.memory.series.get(filedKey) ?? { ...limited, id: contentId(filedKey) };
      this.memory.series.set(filedKey, row);
    }
    this.series.set(row.id, row);
    if (this.source === "history") this.lastUsedMs.set(row.id, Math.max(startMs, this.lastUsedMs.get(row.id) ?? 0));
    return row.id;
  }

  addResource(resource: Resource): void {
    this.resources.set(resource.id, resource);
  }

  /** Leaves the rows that need writing. The lock keeps a sweep from deleting the others, and the dimensions from changing, before the commit. */
  private async forgetStored(sql: Sql): Promise<void> {
    const saved = (rows: Map<number, unknown>): number[] => [...rows.keys()].filter((id) => this.memory.saved.has(id));
    const [, changed, stored] = await Promise.all([
      sql`select pg_advisory_xact_lock_shared(${LOCKS.catalog}, ${this.projectId})`,
      // Sent along with the others, but by itself: on Citus, only the coordinator has this table.
      sql`select from projects where id = ${this.projectId} and dimensions_version <> ${this.own.version}`,
      sql<{ id: number; isSeries: boolean }[]>`
        select id::float8, true as "isSeries" from series where id = any(${saved(this.series)}::bigint[]) and doubted_by is null
        union all
        select id::float8, false from resources where id = any(${saved(this.resources)}::bigint[]) and doubted_by is null`,
    ]);
    if (changed.count > 0) {
      this.memory.own.delete(this.projectId);
      throw new DimensionsChanged();
    }
    for (const { id, isSeries } of stored) (isSeries ? this.series : this.resources).delete(id);
  }

  private ownJson(series: Series): string | null {
    const values = this.own.dimensions.flatMap(({ name }) => (series[name] ? [[name, series[name]]] : []));
    return values.length > 0 ? JSON.stringify(Object.fromEntries(values)) : null;
  }

  /** Runs last in its transaction, after every trace lock, so that these rows cannot take part in a deadlock. */
  async save(sql: Sql): Promise<void> {
    if (this.series.size + this.resources.size === 0) return;
    await this.forgetStored(sql);
    const keys: Columns<{ id: number }> = {
      id: ["bigint", (row) => row.id],
      project_id: ["int", () => this.projectId],
    };
    const seriesColumns: Columns<SeriesRow> = {
      ...keys,
      ...(this.source === "history" && { last_used: ["epoch_ms", (row) => this.lastUsedMs.get(row.id)] }),
      outcomes: ["int", (row) => row.outcomes],
      streaming: ["boolean", (row) => row.streaming],
      weight: ["float8", (row) => row.weight],
      ...Object.fromEntries(SERIES_TEXT_COLUMNS.map((column) => [column, ["text", (row: SeriesRow) => row[column]]])),
      agent_only: ["boolean", (row) => row.agent_only],
      provisional: ["boolean", (row) => row.provisional],
      own: ["jsonb", (row) => this.ownJson(row)],
    };
    const resourceColumns: Columns<Resource> = {
      ...keys,
      attributes: ["text", (row) => row.attributes],
      dimensions: ["text", (row) => row.dimensions],
    };
    await withRows(sql, seriesColumns, [...this.series.values()], insertOrTouch("series"));
    await withRows(sql, resourceColumns, [...this.resources.values()], insertOrTouch("resources"));
  }

  markCommitted(): void {
    if (this.source === "history") return;
    for (const id of [...this.series.keys(), ...this.resources.keys()]) this.memory.saved.set(id, true);
  }
}
