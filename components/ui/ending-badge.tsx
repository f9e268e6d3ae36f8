import clsx from "clsx";
import { Check, LoaderCircle } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { ENDING_INFO, isBadEnding, type RunEnding } from "@/lib/outcome/endings";
import { ERROR_KIND_LABELS } from "@/lib/outcome/labels";
import type { ErrorKind } from "@/lib/outcome/names";
import { BADGE_SHAPE } from "./badge";
import { ExplainedBadge, OutcomeIcon } from "./outcome-chip";
import { outcomeColor } from "./outcome-style";
import { Tooltip } from "./tooltip";

/** A CSS colour for charts. Answered runs are the quiet ground that the others stand out from. */
export function endingColor(ending: RunEnding): string {
  return outcomeColor(ENDING_INFO[ending].drawnAs);
}

/** The ending's icon in its colour, for legends and lists that name it in words. */
export function EndingIcon({ ending }: { ending: RunEnding }): ReactNode {
  if (ending === "answered") return <Check className="text-success" />;
  return <OutcomeIcon outcome={ENDING_INFO[ending].drawnAs} />;
}

/** Only a bad ending is tinted. One that the spans leave open is dashed, so that it never passes for answered. */
function lookOf(ending: RunEnding): string {
  if (isBadEnding(ending)) return "tinted";
  if (ending === "answered") return "border border-transparent font-normal text-faint";
  return clsx(
    "border text-muted",
    ending === "unknown" || ending === "ended_on_tool" ? "border-faint/60 border-dashed" : "border-line-strong",
  );
}

interface EndingBadgeProps {
  ending: RunEnding;
  /** From `isRunning`. The ending may still move, so it is not shown. */
  running?: boolean;
  /** Names a `failed` ending by its kind. */
  errorKind?: ErrorKind | null;
  /** How many spans had the chip or mark that the ending is named after. */
  count?: number;
  /** The page of fix steps. */
  href?: string;
  tabIndex?: number;
}

/** How a run ended. For how a call ended, use OutcomeChip. */
export function EndingBadge({ ending, running, errorKind, count = 1, href, tabIndex }: EndingBadgeProps): ReactNode {
  if (running) {
    return (
      <Tooltip content="Its root or another parent span has not arrived. It is in no count of runs until it is finished.">
        <span data-ending="running" className={clsx(BADGE_SHAPE, "border border-transparent text-accent")}>
          <LoaderCircle />
          Running
        </span>
      </Tooltip>
    );
  }
  const { label, hint } = ENDING_INFO[ending];
  const kind = ending === "failed" && errorKind && errorKind !== "unknown" ? ERROR_KIND_LABELS[errorKind] : null;
  return (
    <ExplainedBadge
      data-ending={ending}
      hint={hint}
      href={href}
      tabIndex={tabIndex}
      style={{ "--tone": endingColor(ending) } as CSSProperties}
      className={lookOf(ending)}
    >
      <EndingIcon ending={ending} />
      {kind ? `${label}: ${kind.toLowerCase()}` : label}
      {count > 1 && isBadEnding(ending) && ` ×${count}`}
    </ExplainedBadge>
  );
}
