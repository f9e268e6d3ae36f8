import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { measuredFilter } from "@/lib/alerts/links";
import type { Figures, Incident } from "@/lib/alerts/schemas/incident";
import { describeEnding } from "@/lib/alerts/wording";
import { DASH, formatCompact, formatCount, formatNumber } from "@/lib/base/format";
import type { TraceFilter } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import { reachedUser } from "@/lib/model/reached";
import { unitOf } from "@/lib/model/units";
import { formatSpend } from "@/lib/prices/cost";

function Tile({
  label,
  note,
  href,
  children,
}: {
  label: string;
  note: string;
  href?: string;
  children: string;
}): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-0.5 bg-canvas px-3.5 py-3">
      <dt className="truncate text-muted text-xs">{label}</dt>
      <dd className="font-semibold text-xl tabular-nums tracking-tight">
        {href ? (
          <Link
            href={href}
            className="underline decoration-1 decoration-line-strong underline-offset-4 hover:text-accent hover:decoration-accent"
          >
            {children}
          </Link>
        ) : (
          children
        )}
      </dd>
      <dd className="text-faint text-xs">{note}</dd>
    </div>
  );
}

/** Without `project`, as once the calls have expired, nothing is a link. */
export function IncidentImpact({
  project,
  incident,
  figures,
}: {
  project?: string;
  incident: Incident;
  figures: Figures;
}): ReactNode {
  const { total, traces, users, sessions, at_least, bad_runs, repaired, cost, unpriced_tokens } = figures;
  const priceNote = unpriced_tokens ? `Without ${formatCompact(unpriced_tokens)} unpriced tokens` : "At list prices";
  const filter = measuredFilter(incident, total);
  const link = (only: Partial<TraceFilter> = {}): string | undefined =>
    project && tracesHref(project, { ...filter, ...only });
  const ending = describeEnding(incident);
  const [unit, reached] = [unitOf(filter), reachedUser(filter)];
  const counted = unit === "run" ? "Runs" : "Calls";
  const more = at_least ? "+" : "";
  return (
    <dl
      aria-label="Impact"
      className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line sm:auto-cols-fr sm:grid-flow-col sm:grid-cols-none max-sm:*:last:odd:col-span-2"
    >
      <Tile
        label={ending ? `${counted}: ${ending}` : counted}
        note={`In ${at_least ? "at least " : ""}${formatCount(traces, "trace")}`}
        href={link()}
      >
        {formatNumber(total.count)}
      </Tile>
      {unit === "call" && reached && bad_runs !== undefined && (
        <Tile
          label="Reached the user"
          note={`${formatCount(repaired, "call")} repaired by a retry`}
          href={bad_runs > 0 ? link(reached) : undefined}
        >
          {formatCount(bad_runs, "run")}
        </Tile>
      )}
      <Tile
        label="Users"
        note={
          sessions > 0
            ? `In ${at_least ? "at least " : ""}${formatCount(sessions, "session")}`
            : users > 0
              ? "By their user.id"
              : `No ${unit} had a user.id`
        }
      >
        {users > 0 ? formatNumber(users) + more : DASH}
      </Tile>
      <Tile label="Spent on them" note={cost === null ? "No price is known" : priceNote}>
        {formatSpend({ usd: cost, estimated: !!total.weighted })}
      </Tile>
    </dl>
  );
}
