import { formatRate } from "@/lib/base/format";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import { ATTRIBUTE_PREFIX, denominatorOf, parseFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import { tracesHref } from "@/lib/model/links";
import { manyUnreported } from "@/lib/model/rates";
import { UNKNOWN_OUTCOMES } from "@/lib/model/unknown";
import { sumOf } from "@/lib/stats/lists";
import { data, joined, list, paragraphs, sentence } from "../markdown";
import { noTraffic, subject } from "../no-traffic";
import type { Question, Replies } from "../question";
import { filterArgument, tool } from "../tool";

type Rise = NonNullable<Replies["get_changes"]["rises"]>[number];

const MOST_RISES = 4;
const MOST_FINDINGS = 3;
/** Any other stays inside the marking of data. */
const PLAIN_VALUE = /^[\w.:@/+-]{1,100}$/;

function tell(question: Question, { summary, end, before, during, causes, findings, examples }: Rise): string {
  const [best, ...others] = findings.slice(0, MOST_FINDINGS);
  const { operation, service, environment } = parseFilter(during.filter);
  const version = findings.find(
    ({ dimension }) =>
      ["release", "model", "prompt_version"].includes(dimension) || dimension.startsWith(ATTRIBUTE_PREFIX),
  );
  const sides = !end && version && { by: version.dimension, candidate: version.value };
  const linked = ({ count, calls, rate, estimated, filter }: Rise["during"]): string =>
    question.link(
      formatRate(count, calls, estimated ? rate : undefined),
      tracesHref(question.project, parseFilter(filter)),
    );
  const fixes = (causes.length > 0 ? causes : [{ cause: soleCause(parseFilter(during.filter)), ...during }]).map(
    ({ cause, filter }) => cause && `Fix: ${question.next("get_fix", { cause }, denominatorOf(parseFilter(filter)))}`,
  );
  return list(`${end ? "Over" : "Rise"}: ${sentence(best?.sentence ?? summary)}`, [
    !best && "Nothing arrived with it.",
    others.length > 0 &&
      `Also suspect: ${others.map(({ dimension, value }) => data(`${dimension}=${value}`)).join(", ")}`,
    `Traces: ${joined(", ", before.count > 0 && `${linked(before)} before`, `${linked(during)} during`)}`,
    ...fixes,
    sides &&
      PLAIN_VALUE.test(sides.candidate) &&
      `Verdict: ${question.next("compare", sides, { operation, service, environment, time: question.filter.time })}`,
    examples && `Example: ${question.next("get_trace", examples.bad)}`,
  ]);
}

/** A rate that is always high has no rise, and neither has one that nobody reports. */
async function noRise(question: Question): Promise<string> {
  const { filter } = question;
  const { calls, counts, matching_traces, estimates } = await question.ask("get_metrics");
  const unknown = sumOf(UNKNOWN_OUTCOMES, (outcome) => counts[outcome]);
  const weighed = estimates ?? { calls, counts };
  const hidden = sumOf(UNKNOWN_OUTCOMES, (outcome) => weighed.counts[outcome]);
  const cause = soleCause(filter);
  const matching = question.link(`${matching_traces}`, tracesHref(question.project, filter));
  return paragraphs(
    `No rise stands out from chance, though a rate can be high all along. Traces that ended this way: ${matching}.`,
    manyUnreported(hidden, weighed.calls) &&
      `${unknown} of ${calls} calls do not say how they ended, which can hide a rise.`,
    list("Next:", [
      cause && matching_traces > 0 && `Fix: ${question.next("get_fix", { cause }, denominatorOf(filter))}`,
      `Rates: ${question.next("how_runs_end", {}, denominatorOf(filter))}`,
    ]),
  );
}

export const whatChanged = tool(
  {
    name: "what_changed",
    description:
      "Why are answers cut off, refused, empty or failing? Finds when a rate rose, and the release, model, prompt or limit that came with it.",
    input: {
      filter: filterArgument.describe("As in how_runs_end, with one outcome, cause or ending (default ending=bad)"),
    },
  },
  async (asked) => {
    const { filter } = asked;
    const question = ENDING_KEYS.some((key) => filter[key].length > 0)
      ? asked
      : asked.under({ ...filter, ending: ["bad"] });
    const { rises = [], past_retention } = await question.ask("get_changes");
    const lead = subject(question, past_retention);
    if (rises.length === 0) return (await noTraffic(asked)) ?? paragraphs(lead, await noRise(question));
    return paragraphs(
      lead,
      ...rises.slice(0, MOST_RISES).map((rise) => tell(question, rise)),
      rises.length > MOST_RISES &&
        `${rises.length - MOST_RISES} weaker rises are left out. Narrow the filter for them.`,
    );
  },
);
