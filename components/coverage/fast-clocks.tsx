import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount } from "@/lib/base/format";
import { traceHref } from "@/lib/model/links";
import type { CoverageProps } from "./coverage-summary";

export function FastClocks({ project, report: { fastClocks } }: CoverageProps): ReactNode {
  if (fastClocks.length === 0) return null;
  return (
    <Notice tone="warning">
      <ul aria-label="Fast clocks">
        {fastClocks.map(({ value, count, services: [service], last }) => (
          <li key={service} className="wrap-anywhere">
            <strong className="font-medium">{`The clock of ${service ?? "an unnamed service"} ran ${value} ahead`}</strong>
            {` on ${formatCount(count, "span")}`}
            {last && (
              <>
                , last <Timestamp time={last.time} show="age" />.{" "}
                <Link href={traceHref(project, last.traceId, last.spanId)} className="link whitespace-nowrap">
                  See an example
                </Link>
              </>
            )}
          </li>
        ))}
      </ul>
      Such spans are shown, counted and alerted on by when they arrived. Check the time service (NTP) there, and on
      Lastword's own machine.
    </Notice>
  );
}
