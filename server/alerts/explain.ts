import type { QueryScope } from "@/db/core/scope";
import { userHasCalls } from "@/db/deletion/user";
import { whatChanged } from "@/db/what-changed/changes";
import { addsUp, isRate } from "@/lib/alerts/metrics";
import type { Explanation } from "@/lib/alerts/schemas/incident";
import { countedFilter, type Subject } from "@/lib/alerts/scope";
import { DAY_MS, type TimeWindow } from "@/lib/base/time";
import type { Finding } from "@/lib/changes/types";
import { filterParams } from "@/lib/model/filter";
import type { CauseKey } from "@/lib/outcome/names";
import type { Logger } from "../runtime/log";
import { fittedFix } from "./fitted-fix";
import { createMeter } from "./meter";

/** Fewer calls than this say nothing about what is usual. */
const LEAST_USUAL_CALLS = 20;

/** The value over the day before a time. A count or a cost is scaled to the window's length. */
async function usualBefore(
  scope: QueryScope,
  subject: Subject,
  time: Date,
  window: TimeWindow,
): Promise<number | null> {
  const { value, calls } = await createMeter(scope).whole(subject, {
    from: new Date(Math.max(0, +time - DAY_MS)),
    to: time,
  });
  if (value === null || calls < LEAST_USUAL_CALLS) return null;
  return addsUp(subject.metric) ? (value * (+window.to - +window.from)) / DAY_MS : value;
}

/**
 * What the calls can tell about a high value in this window. Only a rise in bad endings has a "what changed".
 * A query that fails costs only its own part.
 */
export async function explain(
  scope: QueryScope,
  subject: Subject & { cause: CauseKey | null },
  window: TimeWindow,
  log: Logger,
  usualUntil: Date = window.from,
): Promise<Explanation> {
  let incomplete = false;
  function giveUp(err: unknown): null {
    log.warn({ err }, "An alert or incident could not be fully explained");
    incomplete = true;
    return null;
  }
  const { metric, cause } = subject;
  const filter = { ...countedFilter(subject), time: window };
  const change = isRate(metric) || metric === "call_count" ? await whatChanged(scope, filter).catch(giveUp) : null;
  const fitted = cause && (await fittedFix(scope, cause, change?.during.filter ?? filter).catch(giveUp));
  const usual = await usualBefore(scope, subject, change?.onset ?? usualUntil, window).catch(giveUp);
  // This takes seconds, in which a user that it names may have been deleted.
  const findings: Finding[] = [];
  for (const finding of change?.findings ?? []) {
    if (finding.dimension !== "user" || (await userHasCalls(scope, finding.value).catch(giveUp)))
      findings.push(finding);
  }
  return {
    onset: change?.onset.toISOString() ?? null,
    usual,
    rise: change?.sentence ?? null,
    fix: null,
    ...fitted,
    findings: findings.map(({ claim, during }) => ({
      sentence: claim,
      filter: `${filterParams(during.filter)}`,
    })),
    incomplete,
  };
}
