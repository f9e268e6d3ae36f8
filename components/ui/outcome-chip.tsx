import clsx from "clsx";
import { X } from "lucide-react";
import type { CSSProperties, HTMLAttributes, ReactNode } from "react";
import { ERROR_KIND_LABELS } from "@/lib/outcome/labels";
import type { ErrorKind, Outcome } from "@/lib/outcome/names";
import { OUTCOME_INFO, OUTCOMES } from "@/lib/outcome/names";
import { BADGE_SHAPE, Badge } from "./badge";
import { Link } from "./link";
import { OUTCOME_ICONS, outcomeColor } from "./outcome-style";
import { Tooltip } from "./tooltip";

/** Nothing is known to be wrong with these, so they get no tint. */
const QUIET: Outcome[] = OUTCOMES.filter((outcome) => OUTCOME_INFO[outcome].severity <= 1);

const ASIDE = "min-w-5.5 shrink! border border-transparent px-1! font-normal text-muted";

interface ExplainedBadgeProps extends HTMLAttributes<HTMLElement> {
  hint: string;
  /** The page of fix steps. */
  href?: string;
}

export function ExplainedBadge({ hint, href, tabIndex, className, ...rest }: ExplainedBadgeProps): ReactNode {
  const look = {
    ...rest,
    className: clsx(
      BADGE_SHAPE,
      "relative",
      className,
      href && "after:absolute after:inset-x-0 after:-inset-y-[3px] hover:border-(--tone)",
    ),
  };
  const explanation = (
    <>
      {hint}.{href && <span className="block text-faint">Open for the fix.</span>}
    </>
  );
  return (
    <Tooltip content={explanation}>
      {href ? <Link href={href} tabIndex={tabIndex} {...look} /> : <span {...look} />}
    </Tooltip>
  );
}

interface OutcomeChipProps {
  outcome: Outcome;
  /** Names a `failed` chip by its kind. */
  errorKind?: ErrorKind | null;
  count?: number;
  /** Beside a run's ending, which it must not outshine. */
  aside?: boolean;
  /** The page of fix steps. */
  href?: string;
  tabIndex?: number;
}

export function OutcomeChip({ outcome, errorKind, count = 1, aside, href, tabIndex }: OutcomeChipProps): ReactNode {
  const Icon = OUTCOME_ICONS[outcome];
  const { label, hint } = OUTCOME_INFO[outcome];
  const look = QUIET.includes(outcome) ? "border border-line-strong border-dashed text-faint" : "tinted";
  return (
    <ExplainedBadge
      data-outcome={outcome}
      hint={hint}
      href={href}
      tabIndex={tabIndex}
      style={{ "--tone": outcomeColor(outcome) } as CSSProperties}
      className={aside ? ASIDE : look}
    >
      {aside ? <OutcomeIcon outcome={outcome} /> : <Icon />}
      <span className="truncate">
        {outcome === "failed" && errorKind ? ERROR_KIND_LABELS[errorKind] : label}
        {count > 1 && ` ×${count}`}
      </span>
    </ExplainedBadge>
  );
}

/** The outcome's icon in its colour, for legends and lists that name it in words. */
export function OutcomeIcon({ outcome }: { outcome: Outcome }): ReactNode {
  const Icon = OUTCOME_ICONS[outcome];
  return <Icon style={{ color: QUIET.includes(outcome) ? "var(--color-faint)" : outcomeColor(outcome) }} />;
}

/** For an error status that no chip or mark explains. */
export function ErrorBadge({ aside }: Pick<OutcomeChipProps, "aside">): ReactNode {
  if (aside) {
    return (
      <ExplainedBadge hint="A span has an error status" className={ASIDE}>
        <OutcomeIcon outcome="failed" />
        Error
      </ExplainedBadge>
    );
  }
  return (
    <Badge tone="danger">
      <X />
      Error
    </Badge>
  );
}
