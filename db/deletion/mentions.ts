import type { Database, Sql } from "../core/connect";
import { LOCKS } from "../core/locks";

/** How to take something out of what alerts, incidents and people have written. */
export interface Rewriter {
  /** One value of a filter, in a query string or a link. */
  term(key: string, value: string): string;
  prose(text: string): string;
  /** The name of a rule's group. Two groups must not become one. */
  group(name: string): string;
}

interface Mentions {
  table: string;
  columns: string[];
  /** Constant SQL. */
  where?: string;
  alsoSet?: string;
}

const MENTIONS: Mentions[] = [
  // An evaluation under way is saved only onto the version that it read.
  { table: "alert_rules", columns: ["name", "filter", "groups", "reading"], alsoSet: "version = t.version + 1" },
  { table: "silences", columns: ["reason", "group"] },
  { table: "incidents", columns: ["title", "filter", "explanation"] },
  { table: "incident_events", columns: ["text"] },
  { table: "alerts", columns: ["rule_name", "filter", "group", "what_changed"] },
  { table: "deliveries", columns: ["message"] },
  { table: "issues", columns: ["note"], where: "note is not null" },
  { table: "saved_views", columns: ["name", "query"] },
  // A member's address may be an end user's id as well, and what was done to an account stays on record.
  { table: "audit_events", columns: ["subject"], where: "request ~ ' /api/v1/(alert-rules|incidents|silences|views)'" },
];

const QUERY_FIELD = /^(?:filter|query|url|link|fix_link)$/;
const PROSE_FIELD =
  /^(?:name|rule_name|title|text|note|reason|subject|lines|summary|what_changed|rise|sentence|service|environment|operation)$/;
const ROWS_PER_READ = 500;

function rewriteQuery(text: string, rewriter: Rewriter): string {
  return text.replace(/(?<=^|[?&])[^?&]+/g, (pair) => {
    const [key = "", value = ""] = [...new URLSearchParams(pair)][0] ?? [];
    const rewritten = rewriter.term(key, value);
    return rewritten === value ? pair : `${new URLSearchParams([[key, rewritten]])}`;
  });
}

/** Goes by the field's name, so that an id such as "firing" or "10" cannot damage a state or a time. */
function rewrite(value: unknown, field: string, rewriter: Rewriter): unknown {
  if (Array.isArray(value)) return value.map((item) => rewrite(item, field, rewriter));
  if (typeof value === "object" && value !== null) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rewrite(item, key, rewriter)]));
  }
  if (typeof value !== "string") return value;
  if (field === "group") return rewriter.group(value);
  if (QUERY_FIELD.test(field)) return rewriteQuery(value, rewriter);
  return PROSE_FIELD.test(field) ? rewriter.prose(rewriteQuery(value, rewriter)) : value;
}

async function rewriteTable(sql: Sql, projectId: number, mentions: Mentions, rewriter: Rewriter): Promise<void> {
  const { table, columns, where = "true", alsoSet } = mentions;
  const names = columns.map((column) => `"${column}"`).join(", ");
  const changed: Record<string, unknown>[] = [];
  const stored = sql<{ row: Record<string, unknown> }[]>`
    select to_jsonb(t) as row
    from (select id, ${sql.unsafe(names)} from ${sql(table)} where project_id = ${projectId} and ${sql.unsafe(where)}) t`;
  for await (const rows of stored.cursor(ROWS_PER_READ)) {
    for (const { row } of rows) {
      const fresh = rewrite(row, "", rewriter) as typeof row;
      if (JSON.stringify(fresh) === JSON.stringify(row)) continue;
      // Views' names are unique, and two may now read the same.
      if (table === "saved_views" && fresh.name !== row.name) fresh.name = `${fresh.name} (${row.id})`;
      changed.push(fresh);
    }
  }
  if (changed.length === 0) return;
  await sql`
    update ${sql(table)} t
    set (${sql.unsafe(names)}) = row(${sql.unsafe(names.replaceAll(/"\w+"/g, "fresh.$&"))})
      ${sql.unsafe(alsoSet ? `, ${alsoSet}` : "")}
    from jsonb_populate_recordset(null::${sql(table)}, ${JSON.stringify(changed)}::text::jsonb) fresh where t.id = fresh.id`;
}

/** Rewrites the copies that outlive the traces. It holds the lock on alerting, so no reminder is made from an old one. */
export async function rewriteMentions(db: Database, projectId: number, rewriter: Rewriter): Promise<void> {
  await db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.alerts}, ${projectId})`;
    for (const mentions of MENTIONS) await rewriteTable(sql, projectId, mentions, rewriter);
  });
}

/** The source of an expression, with the flag `u`, that finds any of these texts where it is no part of a longer word. */
export function wholeWords(texts: string[]): string {
  const escaped = texts
    .toSorted((a, b) => b.length - a.length)
    .map((text) => text.replace(/[$()*+./?[\\\]^{|}]/g, "\\$&"));
  return `(?<![\\p{L}\\p{N}_@-]|[\\p{L}\\p{N}]\\.)(?:${escaped.join("|")})(?![\\p{L}\\p{N}_@-]|\\.[\\p{L}\\p{N}])`;
}
