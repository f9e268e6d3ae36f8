import { z } from "zod";
import { formatCount, formatRate } from "@/lib/base/format";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { href, tracesHref } from "@/lib/model/links";
import { manyUnreported } from "@/lib/model/rates";
import { isMostlyUnknown, UNKNOWN_ENDINGS, UNKNOWN_OUTCOMES, unknownRuns } from "@/lib/model/unknown";
import { BAD_ENDINGS, RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { OUTCOMES, type Outcome } from "@/lib/outcome/names";
import { sumOf } from "@/lib/stats/lists";
import { shareOf } from "@/lib/stats/proportion";
import { endingFix } from "@/lib/traces/ending-fix";
import { joined, list, paragraphs } from "../markdown";
import { noTraffic, subject } from "../no-traffic";
import type { Question, Replies } from "../question";
import { tool } from "../tool";

type Metrics = Replies["get_metrics"];

const MOST_LINKED = 6;

/** `weighted` are the same counts and total before sampling. */
function rateOf<Key extends string>(
  keys: readonly Key[],
  [counts, total]: [Record<Key, number>, number],
  weighted: [Record<Key, number>, number] | null,
): string {
  const share = weighted && shareOf({ bad: sumOf(keys, (key) => weighted[0][key]), total: weighted[1] });
  return formatRate(
    sumOf(keys, (key) => counts[key]),
    total,
    share ?? undefined,
  );
}

function runsPart(question: Question, filter: TraceFilter, { runs, endings, estimates }: Metrics): string {
  if (runs === 0) return "No run has finished, so nothing is known of how runs end.";
  const weighed = estimates ?? { endings, runs };
  const rate = (some: readonly RunEnding[]): string =>
    rateOf(some, [endings, runs], estimates && [estimates.endings, estimates.runs]);
  const linked = (some: readonly RunEnding[], ending: TraceFilter["ending"]): string =>
    question.link(rate(some), tracesHref(question.project, { ...filter, ending }));
  const each = (some: readonly RunEnding[]): string =>
    some
      .filter((ending) => endings[ending] > 0)
      .sort((one, other) => weighed.endings[other] - weighed.endings[one])
      .map((ending) => `${ending} ${rate([ending])}`)
      .join(", ");
  const bad = each(BAD_ENDINGS);
  const told = [...BAD_ENDINGS, ...UNKNOWN_ENDINGS];
  return list("Finished runs, by `ending`:", [
    bad || !isMostlyUnknown(unknownRuns(weighed.endings), weighed.runs)
      ? joined(": ", `Bad, ${linked(BAD_ENDINGS, ["bad"])}`, bad)
      : "How many ended badly cannot be told",
    joined(": ", `Not known, so perhaps bad, ${linked(UNKNOWN_ENDINGS, UNKNOWN_ENDINGS)}`, each(UNKNOWN_ENDINGS)),
    each(RUN_ENDINGS.filter((ending) => !told.includes(ending))),
  ]);
}

function callsPart(question: Question, filter: TraceFilter, metrics: Metrics): string {
  const { calls, counts, trace_counts: traces, estimates } = metrics;
  const rate = (some: Outcome[]): string =>
    rateOf(some, [counts, calls], estimates && [estimates.counts, estimates.calls]);
  const weighed = estimates ?? metrics;
  const lines = OUTCOMES.filter((outcome) => outcome !== "ok" && counts[outcome] + traces[outcome] > 0)
    .sort(
      (one, other) => (estimates ? estimates.counts[other] - estimates.counts[one] : 0) || traces[other] - traces[one],
    )
    .map((outcome, rank) => {
      const count = formatCount(traces[outcome], "trace");
      if (rank >= MOST_LINKED) return `${outcome} in ${count}`;
      const listed = question.link(count, tracesHref(question.project, { ...filter, outcome: [outcome] }));
      return `${outcome}: ${joined(", ", counts[outcome] > 0 && rate([outcome]), listed)}`;
    });
  const items = [...lines.slice(0, MOST_LINKED), lines.slice(MOST_LINKED).join(", ")];
  const unknown = sumOf(UNKNOWN_OUTCOMES, (outcome) => weighed.counts[outcome]);
  const coverage = question.link("What senders report", href("/coverage", question.project, filter));
  return paragraphs(
    list("Calls, by `outcome` (traces count other steps too):", items) ||
      (calls > 0 && `No call of ${calls} has a bad or unknown outcome.`),
    manyUnreported(unknown, weighed.calls) &&
      `${rate(UNKNOWN_OUTCOMES)} of calls do not say how they ended, so the rates may be far too low. ${coverage}.`,
  );
}

export const howRunsEnd = tool(
  {
    name: "how_runs_end",
    description: "How are model calls and agent runs ending? Gives the rate of each ending and outcome.",
    input: {
      filter: z
        .string()
        .optional()
        .describe(
          "Query string, such as service=api&range=7d. Keys: range (default 24h) or from and to, service, operation, model, provider, release, environment, prompt_version, user, session, attr.<key>, q, cause, outcome (of calls: truncated, refusal, failed…), ending (of runs: bad, step_limit…)",
        ),
    },
  },
  async (asked) => {
    const filter = denominatorOf(asked.filter);
    const question = asked.under(filter);
    const metrics = await question.ask("get_metrics");
    const empty = await noTraffic(asked, metrics);
    if (empty) return empty;
    const { endings } = metrics.estimates ?? metrics;
    const [worst] = BAD_ENDINGS.filter((ending) => endings[ending] > 0).sort(
      (one, other) => endings[other] - endings[one],
    );
    const cause = worst && endingFix(worst, [], null);
    return paragraphs(
      subject(question, metrics.past_retention),
      runsPart(question, filter, metrics),
      callsPart(question, filter, metrics),
      list("Next:", [
        `Why: ${question.next("what_changed", {}, asked.filter)}`,
        cause && `The fix for the commonest bad ending: ${question.next("get_fix", { cause }, filter)}`,
        worst && `Examples: ${question.next("find_traces", {}, { ...filter, ending: [worst] })}`,
      ]),
    );
  },
);
