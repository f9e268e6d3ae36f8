import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { LOG_FAILURE } from "../snippets";
import type { CauseGuide } from "../types";

export const UNKNOWN: CauseGuide = {
  title: CAUSE_LABELS.unknown,
  summary: "The call failed, and its span does not say enough to tell why.",
  happened: [
    "The span has an error, but no status, code or class that Lastword recognises. Either the instrumentation left those out, or the error did not come from the provider: your own callback or parser may have thrown inside the span.",
  ],
  confirm: [
    "Read the error class on the span. `TypeError`, `SyntaxError` or a validation error points at your own code.",
    "If the call has output tokens, the provider answered and the failure came afterwards.",
    "Use the duration as a hint. A few milliseconds means that nothing was sent, a fraction of a second suggests a rejection, and a round number is a timeout.",
  ],
  fixes: [
    {
      id: "find-in-logs",
      title: "Search your application's logs for the trace id",
      body: "The original exception is there, with the message that Lastword does not keep. If nothing logs it, start with this.",
      snippet: LOG_FAILURE,
    },
    {
      id: "record-status",
      title: "Put the HTTP status and the error's class on the call's span",
      body: "With those two, most failures classify themselves from then on. If you already know the kind, state it as `lastword.error_kind`.",
      snippet: {
        typescript: (sdk) => code`
        try {
          return ${sdk.ask()};
        ${sdk.catchError}
          if (${sdk.isHttpError}) {
            span.setAttributes({
              "error.type": error.constructor.name,
              "http.response.status_code": ${sdk.error.status},
            });
          }
          throw ${sdk.caught};
        }`,
        python: (sdk) => code`
        try:
            reply = ${sdk.ask()}
        except ${sdk.error.type} as error:
            span.set_attributes({
                "error.type": type(error).__name__,
                "http.response.status_code": ${sdk.error.status},
            })
            raise`,
      },
    },
    {
      id: "keep-cause",
      title: "Stop wrappers and processors from erasing the error",
      body: "Rethrow with the original as the `cause`. Check whether a redaction step in your Collector removes `error.type` along with the messages. Version 7 of the Vercel AI SDK reports every failure in the same words when recording of inputs and outputs is off.",
    },
  ],
  avoid: [
    "Don't assume that it will pass and add retries. A bug in a parser fails every time, after you have paid for the answer.",
    "Don't ignore a rising count because it has no name. Any of the other failures can be hiding here.",
  ],
  related: ["server_error", "network", "invalid_request"],
};
