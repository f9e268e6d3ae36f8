import { ArrowRight } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { outcomeColor } from "@/components/ui/outcome-style";
import { formatNumber } from "@/lib/base/format";
import { impactLabelOf } from "@/lib/model/dimensions";
import type { CauseKey, MishandlingMark } from "@/lib/outcome/names";
import { causeOfOutcome } from "@/lib/traces/ending-fix";
import type { CauseSummary, SpanView } from "@/lib/traces/view-types";

const OTHER_SPAN_LABELS: Partial<Record<CauseKey, string>> = {
  tool_after_cutoff: "The tool that ran",
  tool_call_dropped: "The span that ended without running it",
  pause_abandoned: "The span that ended without resuming it",
  declined_retried: "Sent again in",
} satisfies Record<MishandlingMark, string>;

function TokenMeter({ used, limit }: { used: number; limit: number }): ReactNode {
  return (
    <span className="flex items-center gap-2">
      <span className="h-1.5 w-16 overflow-hidden rounded-full bg-ink/10">
        <span className="block h-full bg-(--tone)" style={{ width: `${Math.min(100, (100 * used) / limit)}%` }} />
      </span>
      {`${formatNumber(used)} / ${formatNumber(limit)} tokens`}
    </span>
  );
}

interface CauseCardProps {
  cause: CauseSummary;
  view: SpanView;
  href: string;
  /** For a mishandling: a link to the other span involved. */
  otherSpan?: ReactNode;
}

export function CauseCard({ cause, view, href, otherSpan }: CauseCardProps): ReactNode {
  const { usage, maxTokens, impact } = view;
  const outcome = [...view.chips, ...view.marks].find(
    (name) => causeOfOutcome(name, view.outcome.error_kind) === cause.key,
  );
  return (
    <div
      className="tinted flex flex-wrap items-start gap-x-4 gap-y-2.5 rounded-lg px-3.5 py-3 [--tint:6%]"
      style={{ "--tone": outcomeColor(outcome ?? "failed") } as CSSProperties}
    >
      <div className="min-w-0 flex-1 basis-56">
        <h3 className="font-semibold">{cause.title}</h3>
        <p className="text-pretty text-ink">{cause.summary}</p>
        <p className="mt-1.5 flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs tabular-nums empty:hidden">
          {cause.key === "output_truncated" && maxTokens && usage.output !== undefined ? (
            <TokenMeter used={usage.output} limit={maxTokens} />
          ) : null}
          {cause.key === view.cause && impact && <span>{impactLabelOf(view)}</span>}
          {otherSpan && (
            <span>
              {OTHER_SPAN_LABELS[cause.key]}: {otherSpan}
            </span>
          )}
        </p>
      </div>
      <ButtonLink href={href} size="sm">
        How to fix
        <ArrowRight />
      </ButtonLink>
    </div>
  );
}
