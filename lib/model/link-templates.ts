import { fromKeys } from "@/lib/base/tables";
import { toText } from "@/lib/base/text";
import type { DerivedSpan, StoredAttributes } from "@/lib/spans/types";
import { CONTEXT_KEYS, dimensionOf } from "./dimensions";
import { ATTRIBUTE_PREFIX } from "./filter";
import { headSpanOf } from "./summarize";
import type { DetailSpan, TraceDetail } from "./types";

/** A way into another tool. In a template, the URL has placeholders such as `{trace_id}`. */
export interface ToolLink {
  name: string;
  url: string;
}

export const MAX_LINK_TEMPLATES = 10;

type Reader = (trace: TraceDetail, spans: DerivedSpan[]) => string | null | undefined;

/** Each is given the spans to ask, in order. */
const OF_TRACE: Record<string, Reader> = {
  trace_id: ({ traceId }) => traceId,
  start_ms: ({ startTime }) => String(+startTime),
  end_ms: ({ startTime, durationMs }) => String(Math.ceil(+startTime + durationMs)),
  ...fromKeys(
    CONTEXT_KEYS,
    (key): Reader =>
      (_, spans) =>
        spans.map((span) => dimensionOf(span, key)).find(Boolean),
  ),
};

const OF_SPAN: Record<string, Reader> = {
  span_id: (_, [only]) => only?.span.spanId,
  model: (_, [only]) => only?.model,
};

export const TRACE_PLACEHOLDERS: readonly string[] = Object.keys(OF_TRACE);
export const SPAN_PLACEHOLDERS: readonly string[] = [...Object.keys(OF_SPAN), `${ATTRIBUTE_PREFIX}KEY`];

const PLACEHOLDER = /\{([^{}]*)\}/g;
/** The host is written out, and has ended before any placeholder. */
const FIXED_HOST = /^https?:\/\/[^/?#{]+(?:[/?#]|$)/i;

const placeholdersOf = (url: string): string[] => Array.from(url.matchAll(PLACEHOLDER), ([, name = ""]) => name);
const isAttribute = (name: string): boolean => name.startsWith(ATTRIBUTE_PREFIX) && name !== ATTRIBUTE_PREFIX;
const needsSpan = (name: string): boolean => isAttribute(name) || Object.hasOwn(OF_SPAN, name);
const isForSpans = ({ url }: ToolLink): boolean => placeholdersOf(url).some(needsSpan);

/** Why a template's URL cannot be taken, or null. */
export function linkTemplateProblem(url: string): string | null {
  if (!/^https?:\/\//i.test(url)) return "A link starts with http:// or https://.";
  // Browsers drop some of these and read a backslash as a slash, which would move the host.
  if (/[\s\\\p{Cc}\p{Cs}]/u.test(url)) return "A link cannot hold a space, a backslash or a control character.";
  if (!FIXED_HOST.test(url)) return "Write out the host. A placeholder can only come after the slash that ends it.";
  const unknown = placeholdersOf(url).find((name) => !needsSpan(name) && !Object.hasOwn(OF_TRACE, name));
  if (unknown !== undefined)
    return `{${unknown}} is not a placeholder. Use one of: ${[...TRACE_PLACEHOLDERS, ...SPAN_PLACEHOLDERS].join(", ")}. For a plain brace, write %7B or %7D.`;
  const bare = url.replaceAll(PLACEHOLDER, "");
  if (/[{}]/.test(bare)) return "A brace has no partner. For a plain brace, write %7B or %7D.";
  if (!URL.canParse(bare)) return "The host or the port is not valid.";
  const { username, password } = new URL(bare);
  return username || password ? "A link cannot hold a user name or a password, since every viewer sees it." : null;
}

function fill(templates: ToolLink[], read: (placeholder: string) => ReturnType<Reader>): ToolLink[] {
  return templates.flatMap(({ name, url }) => {
    let isWhole = true;
    const filled = url.replaceAll(PLACEHOLDER, (_, placeholder: string) => {
      const value = read(placeholder) ?? "";
      // No escape keeps a browser from reading dots as a step up the path.
      isWhole &&= !["", ".", ".."].includes(value);
      return encodeURIComponent(value.toWellFormed());
    });
    return isWhole ? { name, url: filled } : [];
  });
}

/** From the templates that need no span. A value is the root's, else that of the first span that has one. */
export function traceLinks(templates: ToolLink[], trace: TraceDetail): ToolLink[] {
  return fill(
    templates.filter((template) => !isForSpans(template)),
    (name) => OF_TRACE[name]?.(trace, [headSpanOf(trace.spans), ...trace.spans]),
  );
}

function attributeOf(attributes: StoredAttributes | undefined, key: string): string | undefined {
  return attributes && Object.hasOwn(attributes, key) ? toText(attributes[key]) : undefined;
}

export function spanLinks(templates: ToolLink[], trace: TraceDetail, span: DetailSpan): ToolLink[] {
  return fill(templates.filter(isForSpans), (name) => {
    if (!isAttribute(name)) return (OF_SPAN[name] ?? OF_TRACE[name])?.(trace, [span]);
    const key = name.slice(ATTRIBUTE_PREFIX.length);
    return (
      attributeOf(span.span.attributes, key) ??
      attributeOf(span.dimensions.kept, key) ??
      attributeOf(trace.resources[span.resourceIndex], key)
    );
  });
}
