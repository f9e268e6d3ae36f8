import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { formatCount } from "@/lib/base/format";
import { NO_VALUE } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import { valuesNoun, withOverflow } from "@/lib/model/overflow";
import { isOwnName } from "@/lib/model/own-dimensions";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { CoverageProps } from "./coverage-summary";

const MOST_LISTED = 8;

function amountOf(spans: number, otherTraces: number): string {
  return spans > 0 ? formatCount(spans, "span") : `${formatCount(otherTraces, "trace")} without a call`;
}

export function Overflows({ project, filter, report: { overflows } }: CoverageProps): ReactNode {
  if (overflows.length === 0) return null;
  const hidesCalls = overflows.some(({ spans }) => spans > 0);
  const builtIn = overflows.flatMap(({ field }) => (isOwnName(field) ? [] : field));
  const within = withOverflow(filter, builtIn);
  return (
    <Notice tone={hidesCalls ? "warning" : "neutral"}>
      <ul aria-label="Overflow">
        {overflows.slice(0, MOST_LISTED).map(({ field, service, spans, otherTraces }) => (
          <li key={`${field} ${service}`}>
            <strong className="font-medium">
              {`Too many new ${valuesNoun(field)}${field === "service" ? "" : ` in ${service ?? "an unnamed service"}`}`}
            </strong>
            {": "}
            {isOwnName(field) ? (
              amountOf(spans, otherTraces)
            ) : (
              <Link
                href={tracesHref(project, {
                  ...within,
                  service: [service ?? NO_VALUE],
                  [field]: [OVERFLOW_VALUE],
                  show: spans > 0 ? "runs" : "all",
                })}
                className="link"
              >
                {amountOf(spans, otherTraces)}
              </Link>
            )}
          </li>
        ))}
        {overflows.length > MOST_LISTED && <li>{formatCount(overflows.length - MOST_LISTED, "more overflow")}</li>}
      </ul>
      {builtIn.length > 0 && (
        <p className="mt-1">
          Past the day's limit they are counted as <Code>{OVERFLOW_VALUE}</Code>, so{" "}
          {hidesCalls
            ? "filters and alert rules on their own values miss them"
            : "filters on their own values miss them. No call is affected"}
          . Keep ids out of these fields, and set <Code>http.route</Code> on requests.
        </p>
      )}
      {builtIn.length < overflows.length && (
        <p className="mt-1">
          Past the day's limit, a dimension's new values are grouped as <Code>{OVERFLOW_VALUE}</Code>. Filters still
          find them. An attribute that holds ids is better kept than made a dimension.
        </p>
      )}
    </Notice>
  );
}
