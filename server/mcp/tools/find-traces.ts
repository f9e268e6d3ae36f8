import { z } from "zod";
import { formatCount } from "@/lib/base/format";
import { tracesHref } from "@/lib/model/links";
import { SORT_KEYS } from "@/lib/model/types";
import { list, paragraphs } from "../markdown";
import { noTraffic, subject } from "../no-traffic";
import { filterArgument, tool } from "../tool";
import { traceLine } from "./trace-line";

export const findTraces = tool(
  {
    name: "find_traces",
    description: "Which traces match? Lists the newest, or the largest by sort.",
    input: { filter: filterArgument, sort: z.enum(SORT_KEYS).optional(), limit: z.int().min(1).max(50).default(5) },
  },
  async (asked, { sort, limit }) => {
    const { show } = asked.filter;
    // The page leaves out traces that are no runs unless told otherwise, and the API does not.
    const question = asked.under({ ...asked.filter, show: show ?? "runs" });
    const [{ traces, past_retention }, { matching_traces: total }] = await Promise.all([
      question.ask("get_traces", { sort, limit }),
      question.ask("get_metrics"),
    ]);
    const [first] = traces;
    const lead = subject(question, past_retention);
    if (!first) return (await noTraffic(asked)) ?? paragraphs(lead, "No trace matches, though others arrived.");
    // Counts may be seconds behind the list.
    const count = formatCount(Math.max(total, traces.length), "trace");
    const all = question.link(count, tracesHref(question.project, question.filter, { sort }));
    return paragraphs(
      lead,
      list(
        `${traces.length} of ${all}:`,
        traces.map((trace) => traceLine(question, trace)),
      ),
      `Next: ${question.next("get_trace", { trace_id: first.trace_id })}`,
    );
  },
);
