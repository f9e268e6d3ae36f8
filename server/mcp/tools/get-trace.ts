import { z } from "zod";
import { formatCount, formatDuration, formatNumber } from "@/lib/base/format";
import { isOneOf } from "@/lib/base/values";
import { CONTEXT_KEYS } from "@/lib/model/dimensions";
import { CAUSE_MARKS, OUTCOME_INFO } from "@/lib/outcome/names";
import { holdsContent } from "@/lib/spans/allowed-keys";
import { ApiProblem } from "../../api/problem";
import { data, joined, list, paragraphs, sentence } from "../markdown";
import type { Question, Replies } from "../question";
import { idArgument, tool } from "../tool";
import { spanName, traceLine } from "./trace-line";

type Span = Replies["get_traces_by_trace_id"]["spans"][number];

const MOST_SPANS = 20;
const MOST_MESSAGES = 4;
const LONGEST_MESSAGE = 2000;

const inTrouble = ({ chips, marks, errored }: Span): boolean => errored || chips.length + marks.length > 0;

function causesOf({ cause, marks }: Span): string[] {
  const main = cause ?? marks.map((mark) => OUTCOME_INFO[mark].cause).find(Boolean);
  return [...marks.filter((mark) => isOneOf(CAUSE_MARKS, mark)), ...(main ? [main] : [])];
}

/** In their own order: those in trouble, then the last calls and tools, which are spans without children. */
function telling(spans: Span[], focus?: Span): Span[] {
  const parents = new Set(spans.map((span) => span.parent_span_id));
  const work = spans.filter((span) => span.is_call || !parents.has(span.span_id));
  const chosen = [...new Set([focus, ...spans.filter(inTrouble), ...work.reverse()])].slice(0, MOST_SPANS);
  return spans.filter((span) => chosen.includes(span));
}

function spanLine(question: Question, span: Span): string {
  const { finish_raw, error_kind, http_status } = span.outcome;
  const tokens = [
    span.input_tokens !== null && `${formatNumber(span.input_tokens)} tokens in`,
    span.output_tokens !== null && `${formatNumber(span.output_tokens)} out`,
  ];
  return joined(
    " · ",
    `${span.span_id} ${spanName(span.name, question)}`,
    formatDuration(span.duration_ms),
    span.is_call && joined(", ", ...tokens, span.max_tokens && `limit ${span.max_tokens}`),
    span.reasoning_tokens && `${formatNumber(span.reasoning_tokens)} on reasoning`,
    finish_raw && `finish ${data(finish_raw)}`,
    joined(", ", ...new Set([...span.chips, ...span.marks, error_kind]), http_status && `HTTP ${http_status}`) ||
      (span.errored && "error"),
    span.impact === "repaired" && "repaired by a retry",
    span.counted_in && `repeats a call that is counted in ${question.next("get_trace", span.counted_in)}`,
  );
}

function facts(span: Span, kept: string[]): string {
  const attributes = { ...span.resource, ...span.attributes };
  const values = [
    ...(["model", "provider", ...CONTEXT_KEYS] as const).map((key) => span[key] && `${key} ${data(span[key])}`),
    ...(["error_class", "provider_code"] as const).map(
      (key) => span.outcome[key] && `${key} ${data(span.outcome[key])}`,
    ),
    ...kept
      .filter((key) => Object.hasOwn(attributes, key) && !holdsContent(key))
      .map((key) => data(`attr.${key}=${attributes[key]}`)),
  ];
  return `Span ${span.span_id}: ${joined(", ", ...values)}`;
}

/** The end of an answer shows how it stopped, so a long text loses its middle. */
function excerpt(text: string): string {
  const half = LONGEST_MESSAGE / 2;
  if (text.length <= LONGEST_MESSAGE) return data(text, LONGEST_MESSAGE);
  return `${data(text.slice(0, half), half)} (${text.length - LONGEST_MESSAGE} characters left out) ${data(text.slice(-half), half)}`;
}

function conversation({ content }: Span): string {
  if (!content) return "No content was captured for this span.";
  const messages = (label: string, all: typeof content.input): string =>
    list(
      all.length > MOST_MESSAGES ? `${label}, the last ${MOST_MESSAGES} of ${all.length} messages:` : `${label}:`,
      all
        .slice(-MOST_MESSAGES)
        .map(
          ({ role, parts }) =>
            `${data(role)}: ${excerpt(parts.map(({ name, text }) => joined(" ", name, text)).join("\n"))}`,
        ),
    );
  return paragraphs(
    messages("Input", content.input),
    messages("Output", content.output),
    content.error_message && `Error: ${excerpt(content.error_message)}`,
  );
}

export const getTrace = tool(
  {
    name: "get_trace",
    description: "What happened in this trace? Lists its spans and how each ended, and details one.",
    input: {
      trace_id: idArgument(32),
      span_id: idArgument(16).optional(),
      content: z.boolean().optional().describe("Add that span's prompt and answer, if captured"),
    },
  },
  async (question, { trace_id, span_id, content }) => {
    const trace = await question.ask("get_traces_by_trace_id", { trace_id });
    const { kept_attributes: kept } = await question.ask("get_project");
    const { spans } = trace;
    const named = spans.find((span) => span.span_id === (span_id ?? trace.deciding_span_id));
    if (span_id && !named)
      throw new ApiProblem(400, `The trace has no span ${span_id}. Leave span_id out to list them.`);
    const focus = named ?? spans.find(inTrouble) ?? spans[0];
    const shown = spans.length > MOST_SPANS ? telling(spans, focus) : spans;
    const own = focus ? causesOf(focus) : [];
    // An agent takes the first fix, so that is the one for the span in question.
    const fixes = [...new Set([...own, ...spans.flatMap(causesOf)])].map((cause) =>
      question.next("get_fix", { cause, trace_id, ...(own.includes(cause) && { span_id: focus?.span_id }) }),
    );
    return paragraphs(
      traceLine(question, trace),
      trace.ending_reason && `Why: ${sentence(trace.ending_reason)}`,
      list(
        spans.length > MOST_SPANS
          ? `The ${shown.length} most telling of ${formatCount(spans.length, "span")}:`
          : "Spans:",
        shown.map((span) => spanLine(question, span)),
      ),
      focus && facts(focus, kept),
      focus && content && conversation(focus),
      list("Next:", [
        ...fixes.map((fix) => `Fix: ${fix}`),
        focus?.content &&
          !content &&
          `Captured content: ${question.next("get_trace", { trace_id, span_id: focus.span_id, content: true })}`,
      ]),
    );
  },
);
