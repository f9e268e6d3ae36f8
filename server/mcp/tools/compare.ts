import { z } from "zod";
import { formatDuration, formatNumber, formatRate } from "@/lib/base/format";
import { denominatorOf } from "@/lib/model/filter";
import { withValues } from "@/lib/model/own-dimensions";
import { isBadEnding } from "@/lib/outcome/endings";
import { endingFix } from "@/lib/traces/ending-fix";
import { data, joined, list, paragraphs, sentence } from "../markdown";
import { noTraffic, subject } from "../no-traffic";
import type { Replies } from "../question";
import { filterArgument, tool } from "../tool";

type Side = Replies["get_compare"]["candidate"];
type Rate = Side["bad_rate"];

const MOST_ROUTES = 3;

function rateOf({ count, runs, rate, estimated }: Rate): string {
  return rate === null ? "no runs" : formatRate(count, runs, estimated ? rate : undefined);
}

function sideLine(label: string, { value, runs, unknown, bad_rate: bad, endings, per_run: each }: Side): string {
  const name = `${label} ${data(value)}`;
  if (runs === 0) return `${name}: no runs`;
  const worst = endings.filter(({ ending, count }) => isBadEnding(ending) && count > 0);
  return joined(
    " · ",
    `${name}: [${rateOf(bad)}](${bad.link}) ended badly`,
    worst.map(({ ending, count }) => `${ending} ${formatNumber(count)}`).join(", "),
    unknown && `${formatNumber(unknown)} not known`,
    `a run takes ${formatNumber(each.input_tokens)} tokens in, ${formatNumber(each.output_tokens)} out`,
    each.cost_usd !== null && `$${Number(each.cost_usd.toPrecision(2))}`,
    `median ${formatDuration(each.median_ms)}`,
  );
}

export const compare = tool(
  {
    name: "compare",
    description: "Is this release, model or prompt version worse than its baseline? Gives pass, fail or wait.",
    input: {
      candidate: z.string(),
      baseline: z.string().optional(),
      by: z.string().optional().describe("release (default), model, prompt_version or attr.<key>"),
      margin: z.number().optional().describe("How much worse may pass (default 0.02)"),
      filter: filterArgument,
    },
  },
  async (question, { candidate, baseline, by, margin }) => {
    const reply = await question.ask("get_compare", { candidate, baseline, by, margin });
    const { verdict, routes, values } = reply;
    const empty = values.length === 0 && (await noTraffic(question));
    if (empty) return paragraphs("Verdict: wait.", empty);
    const excess = ({ ending, rate }: Side["endings"][number]): number =>
      (rate ?? 0) - (reply.baseline.endings.find((other) => other.ending === ending)?.rate ?? 0);
    const [worst] = reply.candidate.endings
      .filter((one) => isBadEnding(one.ending) && excess(one) > 0)
      .sort((one, other) => excess(other) - excess(one));
    const cause = worst && endingFix(worst.ending, [], null);
    const own = withValues(denominatorOf(question.filter), { [reply.by]: [candidate] });
    const hasRuns = reply.candidate.runs > 0;
    return paragraphs(
      subject(question, reply.past_retention),
      `[Verdict: ${verdict}](${reply.link}). ${sentence(reply.sentence)}`,
      list("", [
        hasRuns && sideLine("Candidate", reply.candidate),
        hasRuns && sideLine("Baseline", reply.baseline),
        ...reply.notes.map(sentence),
      ]),
      list(
        "Bad runs on the routes that differ most:",
        routes
          .slice(0, MOST_ROUTES)
          .map(
            (one) =>
              `${data(one.operation)} in ${data(one.service)}: ${rateOf(one.candidate)} against ${rateOf(one.baseline)}`,
          ),
      ),
      list("Next:", [
        verdict === "fail" && cause && `Fix: ${question.next("get_fix", { cause }, own)}`,
        verdict !== "pass" &&
          worst &&
          `Examples: ${question.next("find_traces", {}, { ...own, ending: [worst.ending] })}`,
        verdict === "wait" && "Wait is no pass. Ask again as runs arrive: asking often does not bias the verdict.",
      ]),
    );
  },
);
