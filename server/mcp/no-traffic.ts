import { formatCount } from "@/lib/base/format";
import { denominatorOf, filterParams, filterWith } from "@/lib/model/filter";
import { formatTimeFilter } from "@/lib/model/time-labels";
import { list, paragraphs, sentence } from "./markdown";
import type { Question, Replies } from "./question";

const MOST_SEARCHED = 200;
const MOST_NAMED = 5;

/** What a reply is about, as its first line. */
export function subject({ project, filter }: Question, past?: Replies["get_metrics"]["past_retention"]): string {
  const time = formatTimeFilter(filter.time, "UTC", new Date());
  const line = `Project ${project} · ${time}${"from" in filter.time ? " UTC" : ""}`;
  return paragraphs(line, past && sentence(past.note));
}

/** The first of these projects that has the trace, with the call to make there. */
async function projectOfTrace(question: Question, slugs: string[]): Promise<string> {
  const { tool, args, filter } = question;
  for (const slug of slugs) {
    const other = question.in(slug);
    const trace = await other.ask("get_traces_by_trace_id", { trace_id: args.trace_id }).catch(() => undefined);
    if (trace) return `The project ${slug} has this trace: ${other.next(tool, args, filter)}`;
  }
  return "";
}

/** The busiest of the other projects that the caller may see, each with the call to make there. */
export async function otherProjects(question: Question): Promise<string> {
  const { filter, tool } = question;
  const { projects } = await question.ask("get_projects");
  const others = projects.filter(({ slug }) => slug !== question.project).slice(0, MOST_SEARCHED);
  if (question.args.trace_id)
    return projectOfTrace(
      question,
      others.map(({ slug }) => slug),
    );
  const busy: { other: Question; traces: number }[] = [];
  for (const { slug } of others) {
    const other = question.in(slug);
    // Another project may not keep an attribute that the filter names.
    const metrics = await other
      .under(denominatorOf(filter))
      .ask("get_metrics")
      .catch(() => undefined);
    const traces = metrics?.matching_traces ?? 0;
    if (traces > 0) busy.push({ other, traces });
  }
  const named = busy.sort((one, another) => another.traces - one.traces).slice(0, MOST_NAMED);
  const calls = named.map(({ other, traces }) => {
    const again = other.next(tool, question.args, filter);
    const why = tool === "how_runs_end" ? `, or for why: ${other.next("what_changed", {}, filter)}` : "";
    return `${other.project}, ${formatCount(traces, "trace")}: ${again}${why}`;
  });
  return list("Other projects have such traffic:", calls);
}

/** Where no call or run lies under the filter, the reply that says so and where to look. Else undefined. */
export async function noTraffic(question: Question, metrics?: Replies["get_metrics"]): Promise<string | undefined> {
  const { calls, runs, matching_traces, past_retention } = metrics ?? (await question.ask("get_metrics"));
  if (calls + runs > 0 || (!metrics && matching_traces > 0)) return undefined;
  const { filter } = question;
  const unfiltered = filterWith({ time: filter.time });
  const isNarrowed = `${filterParams({ ...denominatorOf(filter), show: null })}` !== `${filterParams(unfiltered)}`;
  return paragraphs(
    subject(question, past_retention),
    `No model calls or runs ${isNarrowed ? "match this filter" : "arrived"}, so nothing is known of how they end.`,
    await otherProjects(question),
    `To look further here: ${question.next("how_runs_end", {}, isNarrowed ? unfiltered : { time: { range: "30d" } })}`,
  );
}
