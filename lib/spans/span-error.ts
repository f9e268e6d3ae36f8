import { asText } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import type { RawError } from "@/lib/outcome/error-evidence";
import { agentsSdkError } from "./agents-sdk-error";
import type { Observation } from "./senders/sender";

const STATUS_ERROR = 2;

export interface SpanError extends RawError {
  /** The attribute to name in a reason. */
  from: string;
  /** Only `error.type` says so: the span's status is not an error. */
  soft?: boolean;
}

/** Gathers an error from wherever senders put one. An exception event alone may have been handled, and is not one. */
export function spanError(span: OtlpSpan, seen: Observation): SpanError | undefined {
  const { attributes } = span;
  const failedReply = seen.replies?.find((reply) => reply?.error);
  const type = attributes["error.type"] || undefined;
  const failed = span.statusCode === STATUS_ERROR || seen.error !== undefined || failedReply !== undefined;
  if (!failed && type === undefined) return undefined;

  const exception = seen.error?.names
    ? undefined
    : span.events.findLast((event) => event.name === "exception")?.attributes;
  const thrown = exception?.["exception.type"];
  const messages = [
    seen.error?.message,
    agentsSdkError(span)?.detail,
    seen.error?.names ? undefined : asText(span.statusMessage),
    asText(exception?.["exception.message"] ?? attributes["error.message"]),
    asText(failedReply?.error?.message),
  ].filter((message) => message !== undefined);
  const standardFrom = type ? "error.type" : thrown ? "exception" : "status";
  return {
    from: seen.error?.from ?? failedReply?.from ?? standardFrom,
    soft: !failed,
    names: [...(seen.error?.names ?? []), type, thrown, attributes["error.code"], failedReply?.error?.code],
    status: seen.error?.status ?? attributes["http.response.status_code"] ?? attributes["http.status_code"],
    message: messages.filter((message, index) => index === 0 || !messages[0]?.includes(message)).join("\n"),
  };
}
