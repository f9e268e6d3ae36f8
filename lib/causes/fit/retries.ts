import { formatDuration, formatNumber } from "@/lib/base/format";
import { CAUSE_LABELS } from "@/lib/outcome/labels";
import type { CauseKey } from "@/lib/outcome/names";
import { type Attempt, requestsOf } from "./attempts";
import { commonest, groupOf, has, most, partOf, percentile, shareAmong, someOf } from "./measures";
import type { Diagnosis, Fit } from "./types";

export type RetryKind = "wait_ignored" | "long_waits" | "not_retried" | "retries_run_out" | "repaired";
type RetryDiagnosis = Diagnosis<RetryKind>;

interface RetryFixes {
  retry: string;
  /** For when retries are not enough. */
  beyond: string;
  /** For when a fallback fails too. */
  last: string;
}

/** For each cause that a retry can cure. */
export const RETRY_FIXES: Partial<Record<CauseKey, RetryFixes>> = {
  rate_limit: { retry: "back-off", beyond: "limit-concurrency", last: "limit-concurrency" },
  overloaded: { retry: "back-off", beyond: "fall-back", last: "reserve-capacity" },
  server_error: { retry: "retry", beyond: "fall-back", last: "report" },
  network: { retry: "retry", beyond: "check-path", last: "check-path" },
};

const LONG_WAIT_MS = 60_000;
/** Clocks and rounding account for this much. */
const SLACK = 0.9;
const MOSTLY_THROUGH = 0.8;

type Fate = "repaired" | "answered" | "undecided" | "inVain" | "once";

function fateOf({ spanId, impact, last, isOneOfSeveral, isRunning }: Attempt): Fate {
  const failed = last.spanId === spanId || has(last, "failed", "stream_cut", "finish_error");
  if ((failed ? last.impact : impact) === "repaired") return "repaired";
  if (has(last, "cancelled") || (failed && isRunning)) return "undecided";
  if (!failed) return "answered";
  return isOneOfSeveral ? "inVain" : "once";
}

/** A request that was cancelled, or may yet be retried, says nothing of whether retries work. Undefined where all were. */
function verdictOn(cause: CauseKey, fixes: RetryFixes, requests: Attempt[]): RetryDiagnosis | undefined {
  const fated = (...fates: Fate[]): Attempt[] => requests.filter((request) => fates.includes(fateOf(request)));
  const [through, inVain, once] = [fated("repaired", "answered"), fated("inVain"), fated("once")];
  const judged = [...through, ...inVain, ...once];
  if (judged.length === 0) return undefined;
  const told = (some: Attempt[], what: string): string[] =>
    some.length > 0 ? [`${partOf(some, requests, "request")} ${what}.`] : [];
  if (shareAmong(through, judged) >= MOSTLY_THROUGH) {
    const fellBack = most(through, (request) => request.fellBack);
    const gotThrough = [
      ...told(fated("repaired"), "ended well on a retry or fallback, which cost the user only a wait"),
      ...told(fated("answered"), "got through on a later attempt, whose answer was bad or did not say how it ended"),
    ];
    return {
      kind: "repaired",
      fix: fellBack || cause === "rate_limit" ? fixes.beyond : fixes.retry,
      title: fellBack ? "The fallback is working" : "Retries are working",
      detail: [...gotThrough, ...(cause === "rate_limit" ? ["To spare users the wait, send less at once."] : [])].join(
        " ",
      ),
    };
  }
  const gotThrough = told(through, "got through on a later attempt");
  const ranOut = told(inVain, "failed on every attempt");
  const unretried = told(once, "had no further attempt that the trace shows");
  if (shareAmong(inVain, judged) > shareAmong(once, judged)) {
    const fellBack = most(inVain, (request) => request.fellBack);
    const isUsual = shareAmong(inVain, judged) >= 0.5;
    const ended = commonest(inVain, ({ lastCause }) => lastCause)?.value;
    const other = ended && ended !== cause ? [`The last attempt failed otherwise: ${CAUSE_LABELS[ended]}.`] : [];
    const inside = inVain.some(({ attempt }) => (attempt ?? 0) > 1)
      ? ["Those that the client's own retries repaired end well, and are not counted here."]
      : [];
    return {
      kind: "retries_run_out",
      fix: fellBack && other.length === 0 ? fixes.last : fixes.beyond,
      title: fellBack ? "The fallback fails too" : isUsual ? "Retries are running out" : "Some retries run out",
      detail: [...ranOut, ...other, ...unretried, ...gotThrough, ...inside].join(" "),
    };
  }
  const hidden = "Attempts that an SDK makes inside one call may not show: if yours retries, those ran out.";
  return {
    kind: "not_retried",
    fix: fixes.retry,
    title: once.length === judged.length ? "No retry was seen" : "Some failures show no retry",
    detail: [...unretried, ...ranOut, ...gotThrough, hidden].join(" "),
  };
}

function quantile(
  calls: Attempt[],
  key: "retryAfterMs" | "nextCallAfterMs" | "attempt",
  share = 0.5,
): number | undefined {
  return percentile(calls, (call) => call[key], share);
}

/** What the waits that the provider asked for show. */
function waitsOf(cause: CauseKey, fixes: RetryFixes, calls: Attempt[]): RetryDiagnosis[] {
  const timed = calls.filter(({ retryAfterMs, nextCallAfterMs }) => retryAfterMs && nextCallAfterMs !== null);
  const early = timed.filter(
    ({ retryAfterMs, nextCallAfterMs }) => (nextCallAfterMs ?? 0) < (retryAfterMs ?? 0) * SLACK,
  );
  const wait = quantile(calls, "retryAfterMs") ?? 0;
  const found: RetryDiagnosis[] = [];
  if (shareAmong(early, timed) >= 0.5) {
    found.push({
      kind: "wait_ignored",
      fix: fixes.retry,
      title: "Retries come sooner than the provider asks",
      detail: `It asked for ${formatDuration(quantile(early, "retryAfterMs"))}, and the next call came after ${formatDuration(quantile(early, "nextCallAfterMs"))}.${timed.length > 1 ? ` Those are the medians of the early ones: ${someOf(early.length, timed.length)} that can be timed.` : ""}`,
    });
  }
  if (cause === "rate_limit" && wait >= LONG_WAIT_MS) {
    found.push({
      kind: "long_waits",
      fix: "raise-allowance",
      title: "The waits are too long to retry through",
      detail: `The provider typically asks for ${formatDuration(wait)}. That is an allowance used up, not a short burst.`,
    });
  }
  return found;
}

export function fitRetries(cause: CauseKey, calls: Attempt[]): Fit<RetryKind> | undefined {
  const fixes = RETRY_FIXES[cause];
  if (!fixes) return undefined;
  const requests = requestsOf(calls);
  const verdict = verdictOn(cause, fixes, requests);
  const [first, ...rest] = [...waitsOf(cause, fixes, calls), ...(verdict ? [verdict] : [])];
  const fated = (fate: Fate): Attempt[] => requests.filter((request) => fateOf(request) === fate);
  const attempts = quantile(calls, "attempt", 1);
  return (
    first && {
      diagnoses: [first, ...rest],
      parts: [
        groupOf("Repaired by a retry", "not_reported", fated("repaired")),
        groupOf("Got through, not repaired", "truncated", fated("answered")),
        groupOf("Cancelled or still running", "cancelled", fated("undecided")),
        groupOf("Retried in vain", "finish_error", fated("inVain")),
        groupOf("No retry seen", "failed", fated("once")),
      ].filter(({ calls: count }) => count > 0),
      facts: [
        ["Median wait asked for", formatDuration(quantile(calls, "retryAfterMs"))],
        ["Longest wait asked for", formatDuration(quantile(calls, "retryAfterMs", 1))],
        ["Median gap to the next call", formatDuration(quantile(calls, "nextCallAfterMs"))],
        ["Highest attempt", formatNumber(attempts && attempts > 1 ? attempts : null)],
      ],
    }
  );
}
