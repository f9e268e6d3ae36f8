import type { TraceFilter } from "@/lib/model/filter";
import { retentionStart } from "@/lib/model/project";
import { bareSearch, searchedId } from "@/lib/model/searched-id";
import { idTail } from "@/lib/spans/answer-facts";
import { contentId } from "../core/content-id";
import type { QueryScope } from "../core/scope";
import { oncePerScope } from "./once-per-scope";
import type { Fragment } from "./selection";

/** A sender with a broken id generator can give every trace the same span id. */
const MOST_WITH_ID = 1000;
/** As long as the short id that a trace's heading shows. Anything shorter would be met by chance. */
const SHORTEST_ID = 8;
const KEYS_IN_INDEX = 65_536;

/** What the search text is the id of. Each is looked up in an index, through all that the project keeps. */
export interface FoundIds {
  /** The traces with this id or one that begins so, or with such a span or response. */
  traceIds: string[];
  /** On `entries e`: the call that got this response. */
  ofResponse?: Fragment;
  /** On `entries e`, if some user or session has this id. */
  ofCaller?: Fragment;
}

// "is true" keeps each look-up on its own index, whatever the statistics say.

/** A query for a column `trace_id`, for each thing that the text may be. */
function traceLookUps(scope: QueryScope, filter: TraceFilter, ofResponse?: Fragment): Fragment[] {
  const { db, project, now } = scope;
  const sql = db.reader;
  const kept = sql`(project_id = ${project.id}) is true and start_time >= ${retentionStart(project, now)}`;
  const between = (first: string, last: string): Fragment =>
    sql`select trace_id from traces where trace_id between ${first}::uuid and ${last}::uuid and (${kept} and span_count > 0) is true`;
  const id = searchedId(filter);
  const hex = id && "traceId" in id ? id.traceId : bareSearch(filter).toLowerCase();
  const lookUps = ofResponse ? [sql`select trace_id from entries e where ${ofResponse} and ${kept}`] : [];
  if (hex.length >= SHORTEST_ID && /^[0-9a-f]{1,32}$/.test(hex))
    lookUps.push(between(hex.padEnd(32, "0"), hex.padEnd(32, "f")));
  if (id && "spanId" in id) {
    // Jaeger and Zipkin write a 64-bit trace id without its zeros.
    lookUps.push(between(hex.padStart(32, "0"), hex.padStart(32, "0")));
    lookUps.push(sql`
      select trace_id from spans
      where get_byte(span_id, 6) * 256 + get_byte(span_id, 7) = ${Number.parseInt(hex.slice(12), 16)}
        and (span_id = decode(${hex}, 'hex')) is true and ${kept}`);
  }
  return lookUps;
}

async function lookUp(scope: QueryScope, filter: TraceFilter): Promise<FoundIds> {
  const sql = scope.db.reader;
  const bare = bareSearch(filter);
  const texts = [...new Set([filter.q, bare, searchedId(filter) ? bare.toLowerCase() : bare])];
  const tail = bare.length >= SHORTEST_ID ? idTail(bare) : undefined;
  const hash = tail ? contentId(tail) : null;
  const ofResponse =
    hash === null
      ? undefined
      : sql`e.response_hash % ${sql.unsafe(String(KEYS_IN_INDEX))} = ${hash % KEYS_IN_INDEX} and e.response_hash is not null and (e.response_hash = ${hash}) is true`;
  const ofCaller = sql`(e.user_id = any(${texts}::text[]) or e.session_id = any(${texts}::text[]))`;
  const [callers, ...found] = await Promise.all([
    // With a plain limit, the planner would expect a match soon and read the table.
    sql`
      select trace_id from (
        (select e.trace_id from entries e where e.user_id = any(${texts}::text[]) and (e.project_id = ${scope.project.id}) is true order by e.user_id limit 1)
        union all
        (select e.trace_id from entries e where e.session_id = any(${texts}::text[]) and (e.project_id = ${scope.project.id}) is true order by e.session_id limit 1)
      ) callers`,
    ...traceLookUps(scope, filter, ofResponse).map(
      (traces) => sql<{ trace_id: string }[]>`${traces} order by start_time desc, trace_id limit ${MOST_WITH_ID}`,
    ),
  ]);
  return {
    traceIds: [...new Set(found.flat().map(({ trace_id }) => trace_id))],
    ofResponse: ofResponse && found[0]?.length ? ofResponse : undefined,
    ofCaller: callers.count > 0 ? ofCaller : undefined,
  };
}

const once = oncePerScope<FoundIds>();

export async function findIds(scope: QueryScope, filter: TraceFilter): Promise<FoundIds> {
  return filter.q ? await once(scope, filter.q, () => lookUp(scope, filter)) : { traceIds: [] };
}
