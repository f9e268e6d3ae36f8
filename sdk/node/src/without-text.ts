import type { Attributes, AttributeValue } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-node";

/** Keys whose values come from a short list, or identify something. */
const LABEL_KEY =
  /^lastword\.|(?:[._]id|Id|[._]type|model|provider|system|version|\.route|\.method|\.address|\.kind|finish_?[Rr]easons?|(?:operation|provider|agent|tool|toolCall|service|environment)\.name)$/;
const LABEL = /^[^\n"{}]{0,200}$/;
/** Some frameworks name a span after its task's prompt. */
const NAME = /^[\w.:/-]{1,64}(?: [\w.:/{}[\]-]{1,128})?$/;

const isText = (value: AttributeValue | undefined): boolean => [value].flat().some((item) => typeof item === "string");

function labelsIn(attributes: Attributes = {}): Attributes {
  const isKept = ([key, value]: [string, AttributeValue | undefined]): boolean =>
    !isText(value) || (LABEL_KEY.test(key) && LABEL.test(String(value)));
  return Object.fromEntries(Object.entries(attributes).filter(isKept));
}

/** Another library's span, with its numbers, flags and ids. Any other string could be a prompt or an answer. */
export function withoutText(span: ReadableSpan): ReadableSpan {
  return Object.create(span, {
    name: { value: NAME.test(span.name) ? span.name : span.instrumentationScope.name },
    attributes: { value: labelsIn(span.attributes) },
    status: { value: { code: span.status.code } },
    events: { value: span.events.map((event) => ({ ...event, attributes: labelsIn(event.attributes) })) },
    links: { value: span.links.map(({ context }) => ({ context })) },
  });
}
