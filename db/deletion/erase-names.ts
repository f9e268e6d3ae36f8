import { fromKeys } from "@/lib/base/tables";
import { FREE_TEXT_KEYS } from "@/lib/model/dimensions";
import { ownName } from "@/lib/model/own-dimensions";
import { keptId, keptName, keptSpanName, standIn } from "@/lib/spans/names";
import type { ContentPolicy } from "@/lib/spans/types";
import type { Database } from "../core/connect";
import { outdateSeries } from "../counts/series";
import { rewriteMentions, wholeWords } from "./mentions";

type Keep = (value: string, policy: ContentPolicy) => string;

/** The columns of `series` that hold a sender's words. */
const COLUMNS: Record<string, Keep> = {
  ...fromKeys(
    FREE_TEXT_KEYS.filter((key) => key !== "operation"),
    () => keptId,
  ),
  trace_name: (name, policy) => keptSpanName(name, undefined, policy),
  operation: keptName,
  former_operation: keptName,
};
const ISSUE_COLUMNS = ["service", "environment", "operation"];

/** For each column, the stored values that the policy would not keep, with what it would keep of them. */
async function findText(
  db: Database,
  projectId: number,
  policy: ContentPolicy,
): Promise<[string, Map<string, string>][]> {
  const sql = db.writer;
  const found: [string, Map<string, string>][] = [];
  for (const [column, keep] of Object.entries(COLUMNS)) {
    const rows = await sql<{ value: string }[]>`
      select distinct ${sql(column)} as value from series where project_id = ${projectId} and ${sql(column)} <> ''`;
    const pairs = rows.map(({ value }) => [value, keep(value, policy)] as const);
    found.push([column, new Map(pairs.filter(([value, kept]) => value !== kept))]);
  }
  return found.filter(([, replacements]) => replacements.size > 0);
}

/** Takes the text that series hold out of the rules, alerts and incidents that quote it. */
export async function eraseQuotedNames(db: Database, projectId: number, policy: ContentPolicy): Promise<void> {
  const replacements = new Map((await findText(db, projectId, policy)).flatMap(([, pairs]) => [...pairs]));
  if (replacements.size === 0) return;
  const quoted = new RegExp(wholeWords([...replacements.keys()]), "gu");
  await rewriteMentions(db, projectId, {
    term: (key, value) => (Object.hasOwn(COLUMNS, key) && replacements.get(value)) || value,
    prose: (text) => text.replace(quoted, (name) => replacements.get(name) ?? name),
    group: (name) => (replacements.has(name) ? standIn(name, policy) : name),
  });
}

/** Hourly counts and issues outlive their spans, so what is left of them cannot be derived again. */
export async function eraseOutlivingNames(db: Database, projectId: number, policy: ContentPolicy): Promise<void> {
  const sql = db.writer;
  for (const [column, replacements] of await findText(db, projectId, policy)) {
    const [values, kept] = [[...replacements.keys()], [...replacements.values()]];
    if (ISSUE_COLUMNS.includes(column)) {
      await sql`delete from issues where project_id = ${projectId} and ${sql(column)} = any(${values}::text[])`;
    }
    await sql.begin(async (sql) => {
      await sql`
        update series s set ${sql(column)} = fresh.kept from unnest(${values}::text[], ${kept}::text[]) as fresh (value, kept)
        where s.project_id = ${projectId} and s.${sql(column)} = fresh.value`;
      await outdateSeries(sql, projectId);
    });
  }
  const stored = await sql<{ name: string }[]>`
    select distinct jsonb_object_keys(own) as name from series where project_id = ${projectId}`;
  const kept: string[] = policy.keptAttributes.map(ownName);
  const dropped = stored.map(({ name }) => name).filter((name) => !kept.includes(name));
  if (dropped.length === 0) return;
  await sql.begin(async (sql) => {
    await sql`
      update series set own = nullif(own - ${dropped}::text[], '{}')
      where project_id = ${projectId} and own ?| ${dropped}::text[]`;
    await outdateSeries(sql, projectId);
  });
}
