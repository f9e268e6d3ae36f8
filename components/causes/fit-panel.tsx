import { ArrowDown } from "lucide-react";
import type { ReactNode } from "react";
import { LengthPlot } from "@/components/charts/length-plot";
import { Link } from "@/components/ui/link";
import { outcomeColor } from "@/components/ui/outcome-style";
import { DASH, formatCount, formatNumber } from "@/lib/base/format";
import { CAUSE_GUIDES } from "@/lib/causes";
import type { Language } from "@/lib/causes/apis";
import type { FittedCause } from "@/lib/causes/fit/fitted-cause";
import { suggestedSetting } from "@/lib/causes/fit/suggested-setting";
import type { CallGroup, Diagnosis, Fit } from "@/lib/causes/fit/types";
import type { Stack } from "@/lib/causes/stack";
import type { TraceFilter } from "@/lib/model/filter";
import { causeHref, traceHref, tracesHref } from "@/lib/model/links";
import type { CauseKey } from "@/lib/outcome/names";
import { InLanguage } from "./language";
import { Suggestion } from "./suggestion";

const TEXT = "wrap-anywhere max-w-[70ch] text-base text-muted";

function Parts({ parts }: { parts: CallGroup[] }): ReactNode {
  const seen = parts.filter(({ calls }) => calls > 0);
  return (
    <div className="flex flex-col gap-2">
      <div className="flex h-2 gap-0.5 overflow-hidden rounded-full">
        {seen.map(({ label, weight, outcome }) => (
          <div key={label} className="min-w-1" style={{ flex: weight, background: outcomeColor(outcome) }} />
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

interface FiguresProps extends Pick<Fit, "facts" | "figures"> {
  listHref: (filter: Partial<TraceFilter>) => string;
}

function Figures({ facts = [], figures = [], listHref }: FiguresProps): ReactNode {
  const known: [string, ReactNode][] = facts.filter(([, value]) => value !== DASH);
  for (const { label, value, filter } of figures) {
    known.push([
      label,
      <Link key={label} href={listHref(filter)} className="link">
        {value}
      </Link>,
    ]);
  }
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
  stack: Stack;
  /** The reader came from a trace. */
  ofTrace: boolean;
}

/** What the reader's own calls say, and the fix that answers it. */
export function FitPanel({
  fit,
  cutOff,
  calls,
  runs,
  place,
  operations,
  project,
  cause,
  filter,
  stack,
  ofTrace,
}: FitPanelProps): ReactNode {
  if (!fit) return null;
  const [lead, ...others] = fit.diagnoses;
  const operation = runs?.operation ?? (cutOff && calls[0]?.operation);
  const sample = runs
    ? formatCount(runs.read.length, "affected run")
    : formatCount(calls.length, cutOff ? "truncated call" : "call");
  const read = ofTrace ? "this trace" : `the last ${sample}`;
  const listHref = (narrower: Partial<TraceFilter>): string =>
    tracesHref(project, { ...filter, ...place, ...narrower });
  const evidence = ({ link }: Diagnosis): ReactNode => {
    if (!link || (ofTrace && "traceId" in link)) return null;
    const to = "filter" in link ? listHref(link.filter) : traceHref(project, link.traceId, link.spanId);
    return (
      <>
        <Link href={to} className="link whitespace-nowrap">
          {link.label}
        </Link>
        .
      </>
    );
  };
  // In a mix, a higher limit stands with the part that it is meant for.
  const suggestedFor = fit.diagnoses.find(({ kind }) => kind !== "repetition" && kind !== "tool_loop");
  const suggestedIn = (language: Language): ReactNode => {
    const suggested = suggestedSetting({ cutOff, runs }, { ...stack, language });
    return suggested && <Suggestion {...suggested} />;
  };
  const suggestion = <InLanguage typescript={suggestedIn("typescript")} python={suggestedIn("python")} />;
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
                {ofTrace ? `, and other ${runs ? "runs" : "calls"} of ` : " of "}
                <span className="font-medium text-ink">{operation}</span>
              </>
            )}
          </p>
          <h2 className="wrap-anywhere font-semibold text-lg tracking-tight">{lead.title}</h2>
          <p className={TEXT}>
            {lead.detail} {evidence(lead)}
          </p>
          <p className="text-base">{fixLink(lead.fix)}</p>
        </div>
        {lead === suggestedFor && suggestion}
        {cutOff && lead === suggestedFor && (
          <LengthPlot
            answers={cutOff.answers}
            suggested={cutOff.suggestion?.limit}
            own={ofTrace ? calls[0] : undefined}
          />
        )}
        {fit.parts && calls.length > 1 && <Parts parts={fit.parts} />}
        <Figures facts={fit.facts} figures={fit.figures} listHref={listHref} />
      </div>
      {others.map((other) => (
        <div key={other.kind} className="flex flex-col gap-3 px-4 py-3 sm:px-5">
          <p className="wrap-anywhere text-muted">
            <strong className="font-medium text-ink">{other.title}.</strong> {other.detail} {evidence(other)}{" "}
            {other.fix !== lead.fix && fixLink(other.fix)}
          </p>
          {other === suggestedFor && suggestion}
        </div>
      ))}
      {operations.length > 0 && (
        <nav
          aria-label="Other operations"
          className="flex flex-wrap gap-x-4 gap-y-1 rounded-b-lg bg-surface px-4 py-2.5 sm:px-5"
        >
          <span className="text-faint">Also {cutOff ? "truncated" : "seen"}, perhaps for another reason</span>
          {operations.map(({ name, count, filter: other }) => (
            <span key={JSON.stringify(other)} className="wrap-anywhere">
              <Link href={causeHref(project, cause, { ...filter, ...other })} className="link">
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
