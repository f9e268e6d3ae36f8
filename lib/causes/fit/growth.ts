import { formatNumber } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { bestOf } from "@/lib/stats/lists";
import { formatShare, type Proportion, shareOf } from "@/lib/stats/proportion";
import { commonest, isComplete, isCut, percentile, rateAmong, steepestRise } from "./measures";
import type { CallRecord } from "./types";

/** A log-likelihood ratio. The best of thousands of splits reaches it by chance less than once in a thousand. */
const CLEAR_RISE = 11;
const LEAST_FACTOR = 2;
/** Below this share, a short run of cut-offs is more likely one hard job than longer answers. */
const LEAST_SHARE = 0.05;
const LONGER_INPUT = 1.3;

export interface Growth {
  /** The answers since they grew. */
  calls: CallRecord[];
  detail: string;
}

const COMPANIONS = [
  ["model", "the model"],
  ["promptVersion", "the prompt version"],
  ["release", "the release"],
] as const;

function changesBetween(before: CallRecord[], after: CallRecord[]): string[] {
  const changes = COMPANIONS.flatMap(([key, name]) => {
    // The calls on either side of the step: what changed long before or after it is not to blame.
    const [earlier, later] = [before.slice(-50), after.slice(0, 50)];
    const [was, is] = [commonest(earlier, (call) => call[key])?.value, commonest(later, (call) => call[key])];
    const tookOver =
      is?.value && is.share > 0.5 && shareOf(rateAmong(earlier, (call) => call[key] === is.value)) < 0.25;
    return was && tookOver ? [`${name} went from ${was} to ${is.value}`] : [];
  });
  const [was, is] = [before, after].map((calls) => percentile(calls, ({ input }) => input, 0.5));
  const longer = was && is && is >= was * LONGER_INPUT;
  return longer
    ? [...changes, `the median input grew from ${formatNumber(was)} to ${formatNumber(is)} tokens`]
    : changes;
}

function reaching(answers: CallRecord[], length: number): Proportion {
  return rateAmong(answers, (call) => isCut(call) || (call.output ?? 0) >= length);
}

/** The share of the answers that reach a length, or were cut. */
export function shareReaching(answers: CallRecord[], length: number): number {
  return shareOf(reaching(answers, length));
}

/** Whether answers reach a length more often than they did, whatever limit they had then. */
export function growthPast(calls: CallRecord[], length: number): Growth | undefined {
  // One long run of an agent must not pass for many separate findings, so a trace counts once.
  const finished = calls.filter((call) => isCut(call) || isComplete(call));
  const answers = [...groupBy(finished, ({ traceId }) => traceId).values()].flatMap(
    (trace) => bestOf(trace, ({ output }) => output ?? 0) ?? [],
  );
  const rise = steepestRise(answers.map((call) => reaching([call], length)));
  if (!rise || rise.evidence < CLEAR_RISE) return undefined;
  const [earlier, later] = [answers.slice(0, rise.at), answers.slice(rise.at)];
  const [before, after] = [reaching(earlier, length), reaching(later, length)];
  if (shareOf(after) < Math.max(LEAST_SHARE, shareOf(before) * LEAST_FACTOR)) return undefined;

  const [was = 0, is = 0] = [earlier, later].map((side) => percentile(side, ({ output }) => output, 0.5));
  const median = `The median answer went from ${formatNumber(was)} to ${shareOf(after) >= 0.5 ? "at least " : ""}${formatNumber(is)} tokens.`;
  const changes = changesBetween(earlier, later);
  const sentences = [
    `${formatShare(after)} of answers reach ${length} tokens, up from ${formatShare(before)}.`,
    is > was * 1.1 && median,
    changes.length > 0 && `At the same time ${new Intl.ListFormat("en").format(changes)}.`,
  ];
  return { calls: later, detail: sentences.filter(Boolean).join(" ") };
}
