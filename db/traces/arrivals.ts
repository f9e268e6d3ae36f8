import { HOUR_MS } from "@/lib/base/time";
import { retentionStart } from "@/lib/model/project";
import { REJECTIONS } from "@/lib/otlp/errors";
import { REFUSAL_REASONS } from "@/lib/otlp/refusals";
import { type Arrivals, MAX_COUNTED_ARRIVALS } from "@/lib/setup/arrivals";
import type { QueryScope } from "../core/scope";
import { listRefusals } from "../ingest/refusals";
import { listRejections } from "../ingest/rejections";

const EXAMPLES = 3;

/** Whether the project holds a model call or a finished run, however old. */
export async function hasCalls({ db, project, now }: QueryScope): Promise<boolean> {
  // Asked first, so that a project full of other spans is not searched.
  const [seen] =
    await db.reader`select 1 from series where project_id = ${project.id} and kind in ('call', 'run') limit 1`;
  if (!seen) return false;
  const [kept] = await db.reader`
    select 1 from traces
    where project_id = ${project.id} and start_time >= ${retentionStart(project, now)} and (call_count > 0 or ending is not null)
    order by start_time desc limit 1`;
  return kept !== undefined;
}

async function turnedAway(scope: QueryScope): Promise<Arrivals["turnedAway"]> {
  const from = new Date(+scope.now - HOUR_MS);
  const [rejected, refused] = await Promise.all([
    listRejections(scope, { from, to: scope.now }),
    listRefusals(scope, from),
  ]);
  return [
    ...rejected.map(({ reason, lastSeen }) => ({
      sentence: `A span was rejected: ${REJECTIONS[reason]}.`,
      lastSeen: lastSeen ?? from,
    })),
    ...refused.map(({ reason, lastSeen, isOwn }) => ({
      sentence: `A request${isOwn ? "" : " to this server"} was refused: ${REFUSAL_REASONS[reason]}.`,
      lastSeen,
    })),
  ]
    .sort((a, b) => +b.lastSeen - +a.lastSeen)
    .map(({ sentence, lastSeen }) => ({ sentence, lastSeen: lastSeen.toISOString() }));
}

/** What a project has received, for the page that waits for its first call. */
export async function findArrivals(scope: QueryScope): Promise<Arrivals> {
  const { db, project, now } = scope;
  const traces = await db.reader<{ traceId: string; name: string; service: string | null; start: Date }[]>`
    select replace(trace_id::text, '-', '') as "traceId", name, service, start_time as start from traces
    where project_id = ${project.id} and start_time >= ${retentionStart(project, now)} and span_count > 0
    order by start_time desc limit ${MAX_COUNTED_ARRIVALS + 1}`;
  return {
    turnedAway: await turnedAway(scope),
    // Asked last, so that a call which arrives meanwhile is not described as something else.
    hasCalls: await hasCalls(scope),
    traces: traces.length,
    since: traces.at(-1)?.start.toISOString() ?? null,
    newest: traces.slice(0, EXAMPLES).map(({ traceId, name, service }) => ({ traceId, name, service })),
  };
}
