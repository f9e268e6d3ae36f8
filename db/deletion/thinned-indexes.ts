// No vacuum makes an index smaller, and with small spans the indexes are half of the data.
import type postgres from "postgres";

/** A rebuild holds up the table's readers, for about a second at this size. */
const LARGEST_BYTES = 50e6;
/** Pages split as an index grows, so even one that lost nothing is larger than a new one. */
const SLACK = 1.5;

export interface ThinnedIndex {
  name: string;
  /** About what it would take if built anew. */
  neededBytes: number;
}

/** Smallest first, as each makes room for the next. The rows are those that the last vacuum counted. */
export function thinnedIndexes(sql: postgres.ISql, table: string): Promise<ThinnedIndex[]> {
  return sql<ThinnedIndex[]>`
    select c.relname::text as name, needed as "neededBytes"
    from pg_index i join pg_class c on c.oid = i.indexrelid, lateral (
      select c.reltuples::float8 * (16 + sum(case when attlen > 0 then attlen else 16 end)) as needed
      from pg_attribute where attrelid = c.oid
    ) entries
    where i.indrelid = quote_ident(${table})::regclass and needed <= ${LARGEST_BYTES}
      and pg_relation_size(c.oid) > greatest(${SLACK} * needed, needed + 500000)
    order by needed`;
}
