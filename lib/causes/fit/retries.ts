import { formatDuration, formatNumber } from "@/lib/base/format";
import type { CauseKey } from "@/lib/outcome/names";
import { percentile, someOf } from "./measures";
import type { CallRecord, Diagnosis, Fit } from "./types";

export interface FailedCall extends CallRecord {
  /** From its end to the next call to the same model in its trace. Null if none followed. */
  nextCallAfterMs: number | null;
  /** The next answer in its trace was bad. That repaired nothing, but the provider was back. */
  badAnswerFollowed: boolean;
}

export type RetryKind = "wait_ignored" | "long_waits" | "not_retried" | "retries_run_out" | "repaired";

/** For each cause that a retry can cure: the fix that retries, and the one for when that is not enough. */
export const RETRY_FIXES: Partial<Record<CauseKey, { retry: string; beyond: string }>> = {
  rate_limit: { retry: "back-off", beyond: "limit-concurrency" },
  overloaded: { retry: "back-off", beyond: "fall-back" },
  server_error: { retry: "retry", beyond: "fall-back" },
  network: { retry: "retry", beyond: "check-path" },
};

const LONG_WAIT_MS = 60_000;
/** Clocks and rounding account for this much. */
const SLACK = 0.9;
const MOSTLY_REPAIRED = 0.8;

export function fitRetries(cause: CauseKey, calls: FailedCall[]): Fit<RetryKind> | undefined {
  const fixes = RETRY_FIXES[cause];
  if (!fixes || calls.length === 0) return undefined;
  const repaired = calls.filter(({ impact }) => impact === "repaired");
  const gotThrough = calls.filter(({ impact, badAnswerFollowed }) => impact !== "repaired" && badAnswerFollowed).length;
  const final = calls.filter(({ impact, badAnswerFollowed }) => impact !== "repaired" && !badAnswerFollowed);
  // The last of several attempts has none after it, but its trace has others that failed.
  const retriedIn = new Set(
    calls.filter((call) => call.nextCallAfterMs !== null || (call.attempt ?? 0) > 1).map(({ traceId }) => traceId),
  );
  const inVain = final.filter(({ traceId }) => retriedIn.has(traceId)).length;
  const once = final.length - inVain;
  const timed = calls.filter(({ retryAfterMs, nextCallAfterMs }) => retryAfterMs && nextCallAfterMs !== null);
  const early = timed.filter(
    ({ retryAfterMs, nextCallAfterMs }) => (nextCallAfterMs ?? 0) < (retryAfterMs ?? 0) * SLACK,
  );
  const middle = (some: FailedCall[], key: "retryAfterMs" | "nextCallAfterMs"): number | undefined =>
    percentile(
      some.map((call) => call[key]),
      0.5,
    );
  const [wait, gap] = [middle(calls, "retryAfterMs"), middle(calls, "nextCallAfterMs")];
  const ofAll = (count: number): string => (calls.length === 1 ? "This call" : `${someOf(count, calls.length)} calls`);

  let outcome: Diagnosis<RetryKind> = {
    kind: "not_retried",
    fix: fixes.retry,
    title: "No retry followed",
    detail: `${ofAll(once)} had no further attempt in the trace. Attempts that an SDK makes inside one call may not show: if yours retries, those ran out.`,
  };
  if (repaired.length + gotThrough >= calls.length * MOSTLY_REPAIRED) {
    const told = [
      repaired.length > 0 &&
        `${ofAll(repaired.length)} ended well on a retry or fallback, which cost the user only a wait.${cause === "rate_limit" ? " To spare them that too, send less at once." : ""}`,
      gotThrough > 0 && `${ofAll(gotThrough)} got through on a later attempt, whose answer was bad for another reason.`,
    ];
    outcome = {
      kind: "repaired",
      fix: cause === "rate_limit" ? fixes.beyond : fixes.retry,
      title: "Retries are working",
      detail: told.filter(Boolean).join(" "),
    };
  } else if (inVain > once) {
    outcome = {
      kind: "retries_run_out",
      fix: fixes.beyond,
      title: "Retries are running out",
      detail: `${ofAll(inVain)} belonged to a request that was tried again and still ended badly.`,
    };
  }
  const leading: Diagnosis<RetryKind>[] = [];
  if (early.length > 0 && early.length >= timed.length / 2) {
    leading.push({
      kind: "wait_ignored",
      fix: fixes.retry,
      title: "Retries come sooner than the provider asks",
      detail: `It asked for ${formatDuration(middle(early, "retryAfterMs"))}, and the next call came after ${formatDuration(middle(early, "nextCallAfterMs"))}.${timed.length > 1 ? ` Those are the medians of the early ones: ${someOf(early.length, timed.length)} that can be timed.` : ""}`,
    });
  }
  if (cause === "rate_limit" && wait !== undefined && wait >= LONG_WAIT_MS) {
    leading.push({
      kind: "long_waits",
      fix: "raise-allowance",
      title: "The waits are too long to retry through",
      detail: `The provider typically asks for ${formatDuration(wait)}. That is an allowance used up, not a short burst.`,
    });
  }
  const [first = outcome, ...rest] = [...leading, outcome];
  const attempts = percentile(
    calls.map(({ attempt }) => attempt),
    1,
  );
  return {
    diagnoses: [first, ...rest],
    parts: [
      { label: "Repaired by a retry", calls: repaired.length, outcome: "not_reported" },
      { label: "Got through, to a bad answer", calls: gotThrough, outcome: "truncated" },
      { label: "Retried in vain", calls: inVain, outcome: "finish_error" },
      { label: "No retry seen", calls: once, outcome: "failed" },
    ],
    facts: [
      ["Median wait asked for", formatDuration(wait)],
      [
        "Longest wait asked for",
        formatDuration(
          percentile(
            calls.map(({ retryAfterMs }) => retryAfterMs),
            1,
          ),
        ),
      ],
      ["Median gap to the next call", formatDuration(gap)],
      ["Highest attempt", formatNumber(attempts && attempts > 1 ? attempts : null)],
    ],
  };
}
