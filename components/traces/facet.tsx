"use client";

import clsx from "clsx";
import { Asterisk, ChevronRight, CircleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { EndingIcon } from "@/components/ui/ending-badge";
import { Input } from "@/components/ui/input";
import { LongName } from "@/components/ui/long-name";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { formatCompact, formatCount } from "@/lib/base/format";
import { isOneOf } from "@/lib/base/values";
import { TOP_VALUES, tracesWith } from "@/lib/model/facets";
import { type FilterTerm, filterLabel, hasTerm, termsOf, toggleTerm, valueLabel } from "@/lib/model/filter-terms";
import type { FacetValue } from "@/lib/model/types";
import { ENDING_INFO, isBadEnding, RUN_ENDINGS } from "@/lib/outcome/endings";
import { LEADING_OUTCOMES, OUTCOME_GROUPS } from "@/lib/outcome/groups";
import { OUTCOME_INFO, OUTCOMES, type Outcome } from "@/lib/outcome/names";
import { useList } from "./list-context";

interface FacetGroupProps {
  filterKey: string;
  startOpen?: boolean;
  /** Sits at the end of the heading. */
  note?: string;
  children: ReactNode;
}

function FacetGroup({ filterKey, startOpen = false, note, children }: FacetGroupProps): ReactNode {
  const chosen = termsOf(useList().filter).filter(({ key }) => key === filterKey).length;
  const [open] = useState(startOpen || chosen > 0);
  return (
    <details open={open} className="group/facet open:pb-2">
      <summary className="flex h-7.5 list-none items-center gap-2 rounded-md px-2 font-medium -outline-offset-2 hover:bg-hover">
        <ChevronRight className="text-faint transition-transform group-open/facet:rotate-90" />
        <span className="truncate">{filterLabel(filterKey)}</span>
        {chosen > 0 && <span className="rounded-full bg-accent-soft px-1.5 text-2xs text-accent">{chosen}</span>}
        <span className="ml-auto shrink-0 font-normal text-faint text-xs">{note}</span>
      </summary>
      <fieldset aria-label={filterLabel(filterKey)} className="min-w-0">
        {children}
      </fieldset>
    </details>
  );
}

/** The bad endings are nested under the value that stands for them all. */
function lookOf({ key, value }: FilterTerm): { icon?: ReactNode; hint?: string; nested?: boolean } {
  if (key === "outcome" && isOneOf(OUTCOMES, value))
    return { icon: <OutcomeIcon outcome={value} />, hint: OUTCOME_INFO[value].hint };
  if (key !== "ending") return {};
  if (isOneOf(RUN_ENDINGS, value))
    return { icon: <EndingIcon ending={value} />, hint: ENDING_INFO[value].hint, nested: isBadEnding(value) };
  return value === "bad"
    ? { icon: <CircleAlert className="text-danger" />, hint: "The caller was left without a usable answer" }
    : { icon: <Asterisk className="text-faint" />, hint: "Every finished run" };
}

function FacetOption({ filterKey, value, traces }: { filterKey: string; value: string; traces?: number }): ReactNode {
  const { filter, setFilter } = useList();
  const term = { key: filterKey, value };
  const { icon, hint = valueLabel(term), nested } = lookOf(term);
  return (
    <label
      title={hint}
      className={clsx(
        "flex h-6.5 pointer-coarse:h-9 cursor-pointer items-center gap-2 rounded-md px-2 hover:bg-hover has-checked:text-ink",
        traces === 0 ? "text-faint" : "text-muted",
        nested && "pl-7.5",
      )}
    >
      <input
        type="checkbox"
        className="checkbox"
        // Several endings share their name with an outcome.
        aria-label={filterKey === "ending" ? `${valueLabel(term)}, ${formatCount(traces ?? 0, "run")}` : undefined}
        checked={hasTerm(filter, term)}
        onChange={() => setFilter(toggleTerm(filter, term))}
      />
      {icon}
      <LongName name={valueLabel(term)} title={hint} />
      {traces !== undefined && <span className="ml-auto text-faint text-xs tabular-nums">{formatCompact(traces)}</span>}
    </label>
  );
}

interface FacetProps extends Omit<FacetGroupProps, "children"> {
  values: FacetValue[];
  /** How many values show before "more". Chosen ones always do. */
  shown?: number;
  /** Why the counts are left out. */
  doubt?: string | null;
}

export function Facet({ values, shown = 6, doubt, ...group }: FacetProps): ReactNode {
  const [expanded, setExpanded] = useState(false);
  const chosen = termsOf(useList().filter).flatMap(({ key, value }) => (key === group.filterKey ? [value] : []));
  const absent = chosen.filter((value) => !values.some((known) => known.value === value));
  const all = [...values, ...absent.map((value) => ({ value, traces: 0 }))];
  const listed = all.filter(({ value }, index) => expanded || index < shown || chosen.includes(value));
  if (all.length === 0 && !doubt) return null;
  const isCut = values.length >= TOP_VALUES;
  return (
    <FacetGroup note={doubt ?? (isCut ? `Top ${TOP_VALUES}` : undefined)} {...group}>
      {listed.map((option) => (
        <FacetOption
          key={option.value}
          filterKey={group.filterKey}
          {...option}
          traces={doubt ? undefined : option.traces}
        />
      ))}
      {(expanded || listed.length < all.length) && (
        <button
          type="button"
          className="ml-7.5 h-6.5 text-faint text-xs hover:text-ink"
          onClick={() => setExpanded(!expanded)}
        >
          {expanded ? "Show fewer" : `Show ${all.length - listed.length} more`}
        </button>
      )}
      {(isCut || doubt) && <ValueInput filterKey={group.filterKey} />}
    </FacetGroup>
  );
}

function OutcomeGroup({
  name,
  outcomes,
  values,
}: {
  name: string;
  outcomes: readonly Outcome[];
  values: FacetValue[];
}): ReactNode {
  const { outcome: chosen } = useList().filter;
  const [open, setOpen] = useState(outcomes.some((one) => chosen.includes(one)));
  const seen = outcomes.filter((one) => chosen.includes(one) || tracesWith(values, one) > 0);
  if (seen.length === 0) return null;
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        className="flex h-6.5 pointer-coarse:h-9 w-full items-center gap-2 rounded-md px-2 text-muted -outline-offset-2 hover:bg-hover"
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className={clsx("text-faint", open && "rotate-90")} />
        {name}
      </button>
      <div className="pl-3">
        {seen.map(
          (one) =>
            (open || chosen.includes(one)) && (
              <FacetOption key={one} filterKey="outcome" value={one} traces={tracesWith(values, one)} />
            ),
        )}
      </div>
    </>
  );
}

/** The leading outcomes keep their places, even at 0. The others are listed only if they occurred or are chosen. */
export function OutcomeFacet({ values, note }: { values: FacetValue[]; note: string }): ReactNode {
  return (
    <FacetGroup filterKey="outcome" note={note} startOpen>
      {LEADING_OUTCOMES.map((one) => (
        <FacetOption key={one} filterKey="outcome" value={one} traces={tracesWith(values, one)} />
      ))}
      {Object.entries(OUTCOME_GROUPS).map(([name, outcomes]) => (
        <OutcomeGroup key={name} name={name} outcomes={outcomes} values={values} />
      ))}
    </FacetGroup>
  );
}

function ValueInput({ filterKey }: { filterKey: string }): ReactNode {
  const { filter, setFilter } = useList();

  function add(form: FormData): void {
    const term = { key: filterKey, value: String(form.get("value")).trim() };
    if (term.value && !hasTerm(filter, term)) setFilter(toggleTerm(filter, term));
  }

  return (
    <form action={add} className="px-2 pt-1">
      <Input
        name="value"
        maxLength={1000}
        aria-label={`Filter by ${filterLabel(filterKey)}`}
        placeholder="Exact value, then Enter"
        className="h-7! w-full"
      />
    </form>
  );
}

/** For filters with too many values to list. */
export function TypedFacet({ filterKey }: { filterKey: string }): ReactNode {
  return (
    <FacetGroup filterKey={filterKey}>
      {termsOf(useList().filter).map(
        ({ key, value }) => key === filterKey && <FacetOption key={value} filterKey={key} value={value} />,
      )}
      <ValueInput filterKey={filterKey} />
    </FacetGroup>
  );
}
