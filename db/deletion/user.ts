import { randomUUID } from "node:crypto";
import { oneLine } from "@/lib/alerts/wording";
import { ATTRIBUTE_PREFIX } from "@/lib/model/filter";
import { ownName } from "@/lib/model/own-dimensions";
import type { Project } from "@/lib/model/project";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import { DIMENSION_KEYS } from "@/lib/spans/dimension-keys";
import { asUserId } from "@/lib/spans/dimensions";
import { keptId } from "@/lib/spans/names";
import type { SpanDimensions, StoredAttributes } from "@/lib/spans/types";
import type { QueryScope } from "../core/scope";
import { outdateSeries } from "../counts/series";
import { findContentPolicy } from "../ingest/content-policy";
import { type Resource, type SpanRow, toStoredSpan } from "../ingest/span-rows";
import { deleteTraces, TRACES_PER_DELETE } from "./delete-traces";
import { type Rewriter, rewriteMentions, wholeWords } from "./mentions";
import { sweepProject } from "./sweep";

/** Takes the id's place. A filter keeps it as its value, since one without a value would match everybody. */
export const DELETED_USER = "[deleted]";

const USER_FILTERS = ["user", "q", ...DIMENSION_KEYS.user.map((key) => ATTRIBUTE_PREFIX + key)];
const ROWS_PER_READ = 1000;

/** The id as it is stored with capture on, and with capture off. */
async function storedForms({ db, project }: QueryScope, user: string): Promise<string[]> {
  const [id, policy] = [asUserId(user), await findContentPolicy(db, project.id)];
  return id && policy ? [...new Set([id, keptId(id, { ...policy, captureContent: false })])] : [];
}

/** Reads the spans themselves: the entries know only the users of calls and of failed steps. */
async function tracesNaming({ db: { writer: sql }, project }: QueryScope, ids: string[]): Promise<string[]> {
  const namesUser = (attributes: StoredAttributes, dimensions: SpanDimensions | undefined): boolean =>
    [dimensions?.user, ...DIMENSION_KEYS.user.map((key) => attributes[key])].some((sent) =>
      ids.includes(asUserId(sent) ?? ""),
    );
  const patterns = ids.map(
    (id) =>
      `%${JSON.stringify(id)
        .slice(1, -1)
        .replace(/[\\%_]/g, "\\$&")}%`,
  );
  const resources = await sql<Resource[]>`
    select id::float8, attributes, dimensions from resources
    where project_id = ${project.id} and concat(attributes, dimensions) like any(${patterns}::text[])`;
  const theirs = new Set(
    resources
      .filter(({ attributes, dimensions }) => namesUser(JSON.parse(attributes), JSON.parse(dimensions ?? "{}")))
      .map(({ id }) => id),
  );
  const suspects = sql<SpanRow[]>`
    select trace_id as "traceId", resource_id::float8 as "resourceId", facts, details from spans
    where project_id = ${project.id} and (resource_id = any(${[...theirs]}::bigint[])
      or facts like '%"user":%' and facts || details like any(${patterns}::text[]))`;
  const traceIds = new Set<string>();
  for await (const rows of suspects.cursor(ROWS_PER_READ)) {
    for (const row of rows) {
      const { attributes, facts } = toStoredSpan(row, undefined);
      if (theirs.has(row.resourceId) || namesUser(attributes, facts.own)) traceIds.add(row.traceId);
    }
  }
  return [...traceIds];
}

/** Where a user's id is a dimension, hourly counts that outlived their traces still have it. */
async function unnameSeries({ db, project }: QueryScope, ids: string[]): Promise<void> {
  await db.writer.begin(async (sql) => {
    for (const name of DIMENSION_KEYS.user.map(ownName)) {
      const { count } = await sql`
        update series set own = own || jsonb_build_object(${name}::text, ${OVERFLOW_VALUE}::text)
        where project_id = ${project.id} and btrim(own ->> ${name}::text) = any(${ids}::text[])`;
      if (count > 0) await outdateSeries(sql, project.id);
    }
  });
}

function forgetting(ids: string[], { keptAttributes }: Project): Rewriter {
  // An id such as "42" is the user's only where the text says so. Anywhere else it is a count.
  const isDistinct = (id: string): boolean => id.length >= (/\p{L}/u.test(id) ? 3 : 6);
  const afterUser = String.raw`(?<=\b[Uu]ser(?:\.id)? (?:= )?(?:\S{1,200}(?:,| or| and) ){0,50})`;
  const mention = new RegExp(
    ids.map((id) => (isDistinct(id) ? "" : afterUser) + wholeWords([id, oneLine(id)])).join("|"),
    "gu",
  );
  const mayGroupByUser = DIMENSION_KEYS.user.some((key) => keptAttributes.includes(key));
  const groupName = `${DELETED_USER} ${randomUUID().slice(0, 8)}`;
  return {
    term: (key, value) => (USER_FILTERS.includes(key) && ids.includes(asUserId(value) ?? "") ? DELETED_USER : value),
    prose: (text) => text.replace(mention, DELETED_USER),
    group: (name) => (mayGroupByUser && ids.includes(name.trim()) ? groupName : name),
  };
}

/** The traces in which any span or resource names the user, also those that retention has hidden but not yet deleted. */
export async function countUserTraces(scope: QueryScope, user: string): Promise<number> {
  return (await tracesNaming(scope, await storedForms(scope, user))).length;
}

/**
 * Deletes those traces whole, a batch at a time, and then the id from all that outlives them. Returns how many traces
 * there were. If it is cut off, asking again goes on.
 */
export async function deleteUserTraces(scope: QueryScope, user: string): Promise<number> {
  const { db, project, now } = scope;
  const ids = await storedForms(scope, user);
  if (ids.length === 0) return 0;
  // Listed once, so that a user who is still sending cannot keep this going.
  const traceIds = await tracesNaming(scope, ids);
  let deleted = 0;
  while (traceIds.length > 0) deleted += await deleteTraces(db, project.id, traceIds.splice(-TRACES_PER_DELETE));
  await sweepProject(db, project.id, now);
  await unnameSeries(scope, ids);
  await rewriteMentions(db, project.id, forgetting(ids, project));
  return deleted;
}

/** For work that read a user's calls a while ago, and is about to store the id. */
export async function userHasCalls({ db, project }: QueryScope, user: string): Promise<boolean> {
  return (
    (await db.reader`select from entries where project_id = ${project.id} and user_id = ${user} limit 1`).count > 0
  );
}
