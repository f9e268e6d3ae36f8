// The counts that a page, or many pages, ask for at one time are read together: in one snapshot, each block once.
// A read joins only a snapshot that has not begun, so it sees everything that was acknowledged before it was asked.
import { setImmediate as nextTurn } from "node:timers/promises";
import { floorTo, HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import type { SeriesTable } from "@/lib/model/series-table";
import type { Sql } from "../core/connect";
import type { ReadCache } from "../core/read-cache";
import type { QueryScope } from "../core/scope";
import { type BlockKind, LAYOUTS, type PackedBlock, readPending, readStored, readUnstored, unpack } from "./blocks";
import type { WindowPart } from "./segments";
import { type Fragment, joined } from "./selection";
import { withSeriesTable } from "./series";

export type AddBlock = (startMs: number, block: Float64Array) => void;

export interface BlockRequest {
  kind: BlockKind;
  /** One without a grain lies within one hour. */
  parts: WindowPart[];
  /** A query for further `PackedBlock`s. Requests that give it the same name share it. */
  correction: { name: string; query: Fragment } | null;
  /** Blocks that the caller has read itself. */
  own: PackedBlock[];
  /** What it returns is given the blocks, in order of time. */
  begin(table: SeriesTable): AddBlock;
}

/** A block, where to get it, and who wants it. */
interface Step {
  startMs: number;
  takers: AddBlock[];
  source: { packed: PackedBlock } | { grain: number } | { unstored: TimeWindow };
  /** Its place in memory, if it can be told later whether it still holds. */
  kept?: { key: string; version: string };
}

interface Bucket {
  grain: number;
  startMs: number;
  version: string;
}

/** Blocks are let go after each round, so that any range fits in memory. */
const STEPS_PER_ROUND = 32;
/** With more blocks missing than the few that ingest keeps changing, other reads are likely loading them too. */
const LARGE_LOAD = 8;
/** Ingest and other requests get the thread this often. */
const SLICE_MS = 5;

function hourOf({ from }: TimeWindow): WindowPart {
  const start = floorTo(from, HOUR_MS);
  return { from: start, to: new Date(+start + HOUR_MS), grainMinutes: 60 };
}

function isWithin({ from, to }: TimeWindow, ms: number): boolean {
  return ms >= +from && ms < +to;
}

function distinct<Item>(items: Item[], nameOf: (item: Item) => string): Map<string, Item> {
  return new Map(items.map((item) => [nameOf(item), item]));
}

/** The versions of the stored buckets that the parts lie in, and the changes that wait for those buckets. */
async function readState(
  sql: Sql,
  projectId: number,
  kind: BlockKind,
  parts: WindowPart[],
): Promise<[Bucket[], PackedBlock[]]> {
  const stored = parts.map((part) => (part.grainMinutes ? part : hourOf(part)));
  const ranges = [...distinct(stored, ({ grainMinutes, from, to }) => `${grainMinutes} ${+from} ${+to}`).values()];
  if (ranges.length === 0) return [[], []];
  const within = ({ from, to }: TimeWindow): Fragment => sql`bucket >= ${from} and bucket < ${to}`;
  const each = ranges.map((range) => sql`(grain_minutes = ${range.grainMinutes} and ${within(range)})`);
  const ends = ranges.flatMap(({ from, to }) => [+from, +to]);
  const whole = { from: new Date(Math.min(...ends)), to: new Date(Math.max(...ends)) };
  return await Promise.all([
    sql<Bucket[]>`
      select grain_minutes as grain, date_part('epoch', bucket) * 1000 as "startMs", version from count_versions
      where project_id = ${projectId} and counts = ${LAYOUTS[kind].counts} and (${joined(sql, each, "or")})`,
    readPending(sql, projectId, kind, within(whole)),
  ]);
}

/**
 * The stretches of a part that hold any rows. The rows of a minute change only together with the stored counts around
 * it, or with the changes that wait for those. So a stretch of whole minutes that nothing waits for has a version.
 */
function stretchesOf(
  part: WindowPart,
  buckets: Bucket[],
  pending: PackedBlock[],
): { window: TimeWindow; version: string | null }[] {
  const around = part.grainMinutes ? part : hourOf(part);
  const grainMs = (around.grainMinutes as number) * MINUTE_MS;
  const versions = new Map<number, string | null>();
  for (const { grain, startMs, version } of buckets)
    if (grain === around.grainMinutes && isWithin(around, startMs)) versions.set(startMs, version);
  for (const { startMs } of pending) if (isWithin(around, startMs)) versions.set(+floorTo(startMs, grainMs), null);
  const isWholeMinutes = +part.from % MINUTE_MS === 0 && +part.to % MINUTE_MS === 0;
  return [...versions].map(([startMs, version]) => ({
    window: part.grainMinutes ? { from: new Date(startMs), to: new Date(startMs + grainMs) } : part,
    version: isWholeMinutes ? version : null,
  }));
}

async function planSteps(
  sql: Sql,
  projectId: number,
  table: SeriesTable,
  kind: BlockKind,
  requests: BlockRequest[],
): Promise<Step[]> {
  const corrections = distinct(
    requests.flatMap(({ correction }) => correction ?? []),
    ({ name }) => name,
  );
  const parts = requests.flatMap((request) => request.parts);
  const [[buckets, pending], corrected] = await Promise.all([
    readState(sql, projectId, kind, parts),
    Promise.all([...corrections].map(async ([name, { query }]) => [name, await sql<PackedBlock[]>`${query}`] as const)),
  ]);
  const correctionsByName = new Map(corrected);
  const keptAs = (place: string, version: string): Step["kept"] => ({
    key: `${kind} ${projectId} ${place}`,
    version: version + table.identity,
  });

  const steps = new Map<unknown, Step>();
  for (const { parts, correction, own, begin } of requests) {
    const taker = begin(table);
    const take = (identity: unknown, startMs: number, source: Step["source"], kept?: Step["kept"]): void => {
      if (!steps.get(identity)?.takers.push(taker)) steps.set(identity, { startMs, takers: [taker], source, kept });
    };
    for (const packed of own.concat((correction && correctionsByName.get(correction.name)) ?? []))
      take(packed, packed.startMs, { packed });
    for (const part of parts) {
      if (part.grainMinutes && LAYOUTS[kind].stored) {
        for (const { grain, startMs, version } of buckets) {
          if (grain !== part.grainMinutes || !isWithin(part, startMs)) continue;
          take(`${grain} ${startMs}`, startMs, { grain }, keptAs(`${grain} ${startMs}`, version));
        }
        for (const packed of pending) if (isWithin(part, packed.startMs)) take(packed, packed.startMs, { packed });
        continue;
      }
      for (const { window, version } of stretchesOf(part, buckets, pending)) {
        const place = `${+window.from} to ${+window.to}`;
        take(place, +window.from, { unstored: window }, version ? keptAs(place, version) : undefined);
      }
    }
  }
  return [...steps.values()].sort((a, b) => a.startMs - b.startMs);
}

function recall({ db }: QueryScope, { kept }: Step): Float64Array | null {
  const found = kept && db.cache.blocks.get(kept.key);
  return found && found.version === kept.version ? found.block : null;
}

/** Each step's block from memory, or else as Postgres packs it. */
async function fetchBlocks(
  scope: QueryScope,
  sql: Sql,
  kind: BlockKind,
  steps: Step[],
): Promise<(Float64Array | PackedBlock)[]> {
  const { project } = scope;
  const inMemory = steps.map((step) => recall(scope, step));
  const missing = steps.flatMap(({ source, startMs }, at) =>
    !inMemory[at] && "grain" in source ? { grain: source.grain, startMs } : [],
  );
  const stored = await readStored(sql, project.id, kind, missing);
  return await Promise.all(
    steps.map(({ source }, at) => {
      if (inMemory[at]) return inMemory[at];
      if ("grain" in source) return stored.shift() as PackedBlock;
      return "packed" in source ? source.packed : readUnstored(sql, project.id, kind, source.unstored);
    }),
  );
}

async function serve(scope: QueryScope, sql: Sql, table: SeriesTable, requests: BlockRequest[]): Promise<void> {
  const { cache } = scope.db;
  let sliceEnd = performance.now() + SLICE_MS;
  async function pause(): Promise<void> {
    await nextTurn();
    sliceEnd = performance.now() + SLICE_MS;
  }

  async function load(kind: BlockKind, round: Step[]): Promise<Float64Array[]> {
    const blocks: Float64Array[] = [];
    for (const [at, found] of (await fetchBlocks(scope, sql, kind, round)).entries()) {
      const { kept } = round[at] as Step;
      const block = "numbers" in found ? await unpack(sql, table, kind, found) : found;
      if (kept && block !== found) cache.blocks.set(kept.key, { version: kept.version, block });
      blocks.push(block);
      if (performance.now() >= sliceEnd) await pause();
    }
    return blocks;
  }

  for (const kind of new Set(requests.map((request) => request.kind))) {
    const own = requests.filter((request) => request.kind === kind);
    for (const steps = await planSteps(sql, scope.project.id, table, kind, own); steps.length > 0; ) {
      const round = steps.splice(0, STEPS_PER_ROUND);
      const isLarge = round.filter((step) => step.kept && !recall(scope, step)).length > LARGE_LOAD;
      const blocks = await (isLarge ? cache.loadInTurn(load, kind, round) : load(kind, round));
      for (const [at, { startMs, takers }] of round.entries()) {
        for (const add of takers) {
          add(startMs, blocks[at] as Float64Array);
          if (performance.now() >= sliceEnd) await pause();
        }
      }
    }
  }
}

interface Gathering {
  requests: BlockRequest[];
  served: Promise<void>;
}

/** Bounds what one snapshot holds in memory, and how long the first to ask waits for the others. */
const MOST_REQUESTS = 64;

const gatherings = new WeakMap<ReadCache, Map<number, Gathering>>();

export function readBlocks(scope: QueryScope, request: BlockRequest): Promise<void> {
  const { db, project } = scope;
  // With no stored count to agree with, it needs no snapshot and no turn.
  if (request.parts.length === 0)
    return withSeriesTable(scope, db.reader, (table) => serve(scope, db.reader, table, [request]));

  const open = gatherings.get(db.cache) ?? new Map<number, Gathering>();
  gatherings.set(db.cache, open);
  const waiting = open.get(project.id);
  if (waiting && waiting.requests.length < MOST_REQUESTS) {
    waiting.requests.push(request);
    return waiting.served;
  }
  const requests = [request];
  const close = (): void => {
    if (open.get(project.id)?.requests === requests) open.delete(project.id);
  };
  // Blocks must be read in the same snapshot as the changes that wait for them, or a fold in between would count twice.
  // The snapshot is taken by the first statement after `begin`, so others can join until then.
  const served = db.cache
    .inTurn(() =>
      db.reader.begin("isolation level repeatable read read only", (sql) => {
        close();
        return withSeriesTable(scope, sql, (table) => serve(scope, sql, table, requests));
      }),
    )
    .finally(close);
  open.set(project.id, { requests, served });
  return served;
}
