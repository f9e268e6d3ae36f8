import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { formatCount } from "@/lib/base/format";
import { NO_VALUE } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import { valuesNoun, withOverflow } from "@/lib/model/overflow";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { CoverageProps } from "./coverage-summary";

const MOST_LISTED = 8;

export function Overflows({ project, filter, report: { overflows } }: CoverageProps): ReactNode {
  if (overflows.length === 0) return null;
  const hidesCalls = overflows.some(({ spans }) => spans > 0);
  const within = withOverflow(
    filter,
    overflows.map(({ field }) => field),
  );
  return (
    <Notice tone={hidesCalls ? "warning" : "neutral"}>
      <ul aria-label="Overflow">
        {overflows.slice(0, MOST_LISTED).map(({ field, service, spans, otherTraces }) => (
          <li key={`${field} ${service}`}>
            <strong className="font-medium">
              {`Too many new ${valuesNoun(field)}${field === "service" ? "" : ` in ${service ?? "an unnamed service"}`}`}
            </strong>
            {": "}
            <Link
              href={tracesHref(project, {
                ...within,
                service: [service ?? NO_VALUE],
                [field]: [OVERFLOW_VALUE],
                show: spans > 0 ? "runs" : "all",
              })}
              className="link"
            >
              {spans > 0 ? formatCount(spans, "span") : `${formatCount(otherTraces, "trace")} without a call`}
            </Link>
          </li>
        ))}
        {overflows.length > MOST_LISTED && <li>{formatCount(overflows.length - MOST_LISTED, "more overflow")}</li>}
      </ul>
      <p className="mt-1">
        Past the day's limit they are counted as <Code>{OVERFLOW_VALUE}</Code>, so{" "}
        {hidesCalls
          ? "filters and alert rules on their own values miss them"
          : "filters on their own values miss them. No call is affected"}
        . Keep ids out of these fields, and set <Code>http.route</Code> on requests.
      </p>
    </Notice>
  );
}
