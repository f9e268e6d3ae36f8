import { drizzle, type PostgresJsDatabase } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import type { Change } from "@/lib/changes/types";
import type { TraceFilter } from "@/lib/model/filter";
import type { Project } from "@/lib/model/project";
import type { TimeFilter } from "@/lib/model/time-range";
import { type AuditedTransaction, joinAuditedTransactions } from "./audited-transaction";
import { parametersOf, preferringTls, withSettings } from "./database-url";
import { createReadCache, type ReadCache } from "./read-cache";

/** A pool or an open transaction. */
export type Sql = postgres.ISql;

export interface Database {
  /** Raw SQL for pages and the API, with a time limit. */
  reader: postgres.Sql;
  /** Raw SQL for ingest and background work, in a pool of its own so that a flood cannot starve the pages. */
  writer: postgres.Sql;
  /** Drizzle replaces its client's date and JSON serializers, so it cannot share a client with raw SQL. */
  orm: PostgresJsDatabase;
  /** Makes a change and its audit record one transaction. */
  audited: AuditedTransaction;
  /** Kept here, since each of Next's bundles has its own copy of a module's variables. */
  cache: ReadCache;
  /** For another thread to open connections of its own. */
  url: string;
  /** A server searches for what changed on another thread. Without this, the caller's does. */
  findFaults?: (project: Project, now: Date, filters: TraceFilter[]) => Promise<Change[]>;
  /** Has that thread load the counts of a range. */
  prepareSearches?: (project: Project, now: Date, time: TimeFilter) => Promise<void>;
  /** Replaces each connection once it is free. */
  reconnect(): Promise<void>;
  close(): Promise<void>;
}

export const QUERY_TIME_LIMIT_SECONDS = 15;

/** What our SQL and the driver's parsers take for granted, whatever the server, database, user or URL has set. */
const ASSUMED_SETTINGS = {
  TimeZone: "UTC",
  DateStyle: "ISO,MDY",
  IntervalStyle: "postgres",
  extra_float_digits: "3",
  bytea_output: "hex",
  standard_conforming_strings: "on",
  array_nulls: "on",
  transform_null_equals: "off",
  quote_all_identifiers: "off",
  default_transaction_isolation: "read committed",
};

/** What a parameter of the URL may change. */
const PREFERRED_SETTINGS = {
  // Filters differ too much for one cached plan, and compiling a query takes longer than running it.
  jit: "off",
  plan_cache_mode: "force_custom_plan",
  // A copy of the app whose machine vanishes would otherwise hold its locks for two hours.
  tcp_keepalives_idle: "20",
  tcp_keepalives_interval: "5",
  tcp_keepalives_count: "3",
};

/** The names of what every connection sets as it starts. */
export const START_SETTINGS: string[] = Object.keys({ ...PREFERRED_SETTINGS, ...ASSUMED_SETTINGS });

export function connect(url: string): Database {
  const address = preferringTls(url, process.env);
  const given = parametersOf(url);
  const open = (max: number, own: Record<string, string | number> = {}): postgres.Sql => {
    const settings: Record<string, string> = { ...ASSUMED_SETTINGS };
    for (const [name, value] of Object.entries({ ...PREFERRED_SETTINGS, ...own, search_path: "" })) {
      const chosen = given.get(name) ?? String(value);
      if (chosen) settings[name] = chosen;
    }
    return postgres(withSettings(address, settings), {
      max,
      connect_timeout: 5,
      onnotice: () => {},
      connection: { application_name: "lastword" },
    });
  };
  const timeLimit = { statement_timeout: QUERY_TIME_LIMIT_SECONDS * 1000 };
  const reader = open(6, { ...timeLimit, work_mem: "32MB" });
  const writer = open(8);
  const ormClient = open(4, timeLimit);
  const joined = joinAuditedTransactions({ orm: ormClient, writer });
  return {
    reader,
    writer: joined.writer,
    orm: drizzle(joined.orm, { casing: "snake_case" }),
    audited: joined.audited,
    cache: createReadCache(),
    url,
    reconnect: async () => {
      await Promise.allSettled([reader, writer, ormClient].map((client) => client.close()));
    },
    close: async () => {
      await Promise.all([reader, writer, ormClient].map((client) => client.end({ timeout: 5 })));
    },
  };
}
