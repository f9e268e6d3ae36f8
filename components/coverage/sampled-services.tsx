import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { formatCount, formatNumber } from "@/lib/base/format";
import type { CoverageProps } from "./coverage-summary";

export function SampledServices({ report: { sampled } }: CoverageProps): ReactNode {
  if (sampled.length === 0) return null;
  return (
    <Notice>
      <ul aria-label="Sampled services">
        {sampled.map(({ service, calls, estimatedCalls }) => (
          <li key={service} className="wrap-anywhere">
            <strong className="font-medium">{`${service ?? "An unnamed service"} is sampled`}</strong>
            {`: ${formatNumber(calls)} of about ${formatCount(estimatedCalls, "call")} arrived.`}
          </li>
        ))}
      </ul>
      Rates, tokens and cost are estimated from each span's weight, and shown with ≈. Counts and lists hold only what
      arrived, so a rare outcome may be missing.
    </Notice>
  );
}
