import { ArrowDown, ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { LengthPlot } from "@/components/charts/length-plot";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { outcomeColor } from "@/components/ui/outcome-style";
import { DASH, formatCount, formatNumber } from "@/lib/base/format";
import { CAUSE_GUIDES } from "@/lib/causes";
import { type Api, LIMIT_PARAMETERS } from "@/lib/causes/apis";
import type { CutOffFit } from "@/lib/causes/fit/cut-off";
import type { FittedCause } from "@/lib/causes/fit/fitted-cause";
import type { CallGroup, Fit } from "@/lib/causes/fit/types";
import type { TraceFilter } from "@/lib/model/filter";
import { causeHref } from "@/lib/model/links";
import type { CauseKey } from "@/lib/outcome/names";

const MOST_OPERATIONS = 4;
const TEXT = "wrap-anywhere max-w-[70ch] text-base text-muted";

function Suggestion({ cutOff: { limit, suggestion }, api }: { cutOff: CutOffFit; api: Api }): ReactNode {
  if (!suggestion) return null;
  return (
    <section
      aria-label="Suggested limit"
      className="flex gap-x-6 gap-y-2 rounded-md bg-accent-soft px-4 py-3 max-sm:flex-col sm:items-center"
    >
      <div className="shrink-0">
        <div className="font-mono text-muted text-xs">{LIMIT_PARAMETERS[api]}</div>
        <div className="mt-0.5 flex items-center gap-2 text-xl tabular-nums">
          {limit !== null && (
            <>
              <span className="text-muted">{limit}</span>
              <ArrowRight role="img" aria-hidden={false} aria-label="should be" className="text-muted" />
            </>
          )}
          <strong className="font-semibold text-accent">{suggestion.limit}</strong>
          {suggestion.lowerBound && <Badge>or more</Badge>}
        </div>
      </div>
      <p className="text-muted">{suggestion.basis}</p>
    </section>
  );
}

function Parts({ parts }: { parts: CallGroup[] }): ReactNode {
  const seen = parts.filter(({ calls }) => calls > 0);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex h-2 gap-0.5 overflow-hidden rounded-full">
        {seen.map(({ label, calls, outcome }) => (
          <div key={label} className="min-w-1" style={{ flex: calls, background: outcomeColor(outcome) }} />
        ))}
      </div>
      <ul className="flex flex-wrap gap-x-5 gap-y-1 text-muted">
        {parts.map(({ label, calls, outcome }) => (
          <li key={label} className="flex items-center gap-1.5">
            <span className="size-2 rounded-full" style={{ background: outcomeColor(outcome) }} />
            {label} <span className="font-medium text-ink tabular-nums">{formatNumber(calls)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Figures({ facts = [] }: Pick<Fit, "facts">): ReactNode {
  const known = facts.filter(([, value]) => value !== DASH);
  if (known.length === 0) return null;
  return (
    <dl className="flex flex-wrap gap-x-8 gap-y-3">
      {known.map(([label, value]) => (
        <div key={label}>
          <dt className="text-faint text-xs">{label}</dt>
          <dd className="mt-0.5 font-medium tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface FitPanelProps extends FittedCause {
  project: string;
  cause: CauseKey;
  /** The page's, without how calls ended. */
  filter: TraceFilter;
  api: Api;
  /** The reader came from a trace. */
  ofTrace: boolean;
}

/** What the reader's own calls say, and the fix that answers it. */
export function FitPanel({
  fit,
  cutOff,
  calls,
  operations,
  project,
  cause,
  filter,
  api,
  ofTrace,
}: FitPanelProps): ReactNode {
  const [lead, ...others] = fit.diagnoses;
  const operation = cutOff && calls[0]?.operation;
  const read = ofTrace ? "this trace" : `the last ${formatCount(calls.length, cutOff ? "cut-off" : "call")}`;
  const fixLink = (id: string): ReactNode => (
    <a href={`#${id}`} className="link">
      {CAUSE_GUIDES[cause].fixes.find((fix) => fix.id === id)?.title}
      <ArrowDown className="ml-1 inline align-[-0.15em]" />
    </a>
  );
  return (
    <section aria-label="Diagnosis" className="divide-y rounded-lg border">
      <div className="flex flex-col gap-5 p-4 sm:p-5">
        <div className="flex flex-col gap-1">
          <p className="wrap-anywhere text-faint text-xs">
            From {read}
            {operation && (
              <>
                {ofTrace ? ", and other calls of " : " of "}
                <span className="font-medium text-ink">{operation}</span>
              </>
            )}
          </p>
          <h2 className="wrap-anywhere font-semibold text-lg tracking-tight">{lead.title}</h2>
          <p className={TEXT}>{lead.detail}</p>
          <p className="text-base">{fixLink(lead.fix)}</p>
        </div>
        {cutOff && <Suggestion cutOff={cutOff} api={api} />}
        {cutOff && (
          <LengthPlot
            answers={cutOff.answers}
            suggested={cutOff.suggestion?.limit}
            own={ofTrace ? calls[0] : undefined}
          />
        )}
        {fit.parts && calls.length > 1 && <Parts parts={fit.parts} />}
        <Figures facts={fit.facts} />
      </div>
      {others.map(({ kind, title, detail, fix }) => (
        <p key={kind} className="wrap-anywhere px-4 py-3 text-muted sm:px-5">
          <strong className="font-medium text-ink">{title}.</strong> {detail} {fix !== lead.fix && fixLink(fix)}
        </p>
      ))}
      {operations.length > 0 && (
        <nav
          aria-label="Other operations"
          className="flex flex-wrap gap-x-4 gap-y-1 rounded-b-lg bg-surface px-4 py-2.5 sm:px-5"
        >
          <span className="text-faint">Also cut off, perhaps for another reason</span>
          {operations.slice(0, MOST_OPERATIONS).map(({ name, count, filter: place }) => (
            <span key={JSON.stringify(place)} className="wrap-anywhere">
              <Link href={causeHref(project, cause, { ...filter, ...place })} className="link">
                {name ?? "No operation"}
              </Link>{" "}
              <span className="text-muted tabular-nums">{formatNumber(count)}</span>
            </span>
          ))}
        </nav>
      )}
    </section>
  );
}
