import { formatCount, formatDuration } from "@/lib/base/format";
import { traceHref } from "@/lib/model/links";
import { keptSpanName } from "@/lib/spans/names";
import { data, joined } from "../markdown";
import type { Question, Replies } from "../question";

/** With capture on, a span's name is stored whole, and may hold a user's words. */
export function spanName(name: string, { args }: Question): string {
  return data(
    keptSpanName(name, undefined, { captureContent: args.content === true, keptAttributes: [], hashKey: "" }),
  );
}

export function traceLine(question: Question, trace: Replies["get_traces"]["traces"][number]): string {
  const { trace_id: id, ending, chips, marks } = trace;
  return joined(
    " · ",
    question.link(id, traceHref(question.project, id)),
    `${spanName(trace.name, question)} in ${data(trace.service)}`,
    `${trace.start_time.slice(0, 19)}Z`,
    formatDuration(trace.duration_ms),
    formatCount(trace.call_count, "call"),
    trace.running ? "still running" : ending && `ending ${ending}`,
    [...chips, ...marks].join(", ") || (trace.errored && "a span has an error"),
  );
}
