"use client";

import { ListFilter } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { formatCount } from "@/lib/base/format";
import { leadWith } from "@/lib/base/tables";
import { DIMENSION_COLUMNS, DIMENSIONS } from "@/lib/model/dimensions";
import { tracesWith } from "@/lib/model/facets";
import { ATTRIBUTE_PREFIX, filtersRuns } from "@/lib/model/filter";
import type { FacetValue, TraceCounts } from "@/lib/model/types";
import { BAD_ENDINGS, RUN_ENDINGS } from "@/lib/outcome/endings";
import { rowNoun } from "@/lib/traces/list-state";
import { Facet, OutcomeFacet, TypedFacet } from "./facet";
import { useList } from "./list-context";

const RAIL_ID = "filter-rail";

/** In the order shown, after the endings and outcomes. */
const FACETS = leadWith(
  [
    "operation",
    "model",
    "impact",
    "service",
    "release",
    "environment",
    "provider",
    "cause",
    "error_kind",
    "prompt_version",
  ],
  DIMENSION_COLUMNS,
).filter((key) => key !== "ending");

const ENDING_ORDER = [
  "any",
  ...RUN_ENDINGS.flatMap((ending) => (ending === BAD_ENDINGS[0] ? ["bad", ending] : [ending])),
];

/** Endings keep their places too, but one that no run had is left out unless it is chosen. */
function endingValues(counted: FacetValue[], chosen: readonly string[]): FacetValue[] {
  const values = ENDING_ORDER.map((value) => ({ value, traces: tracesWith(counted, value) }));
  const needsHeading = BAD_ENDINGS.some((ending) => chosen.includes(ending));
  return values.filter(
    ({ value, traces }) =>
      chosen.includes(value) || (value === "bad" && needsHeading) || (traces > 0 && value !== "any"),
  );
}

const DOUBTS = { catching_up: "Catching up", overflowed: "Too many" };

export interface FiltersProps {
  counts: TraceCounts;
  keptAttributes: string[];
}

function Filters({ counts: { facets, ownFacets }, keptAttributes }: FiltersProps): ReactNode {
  const { filter } = useList();
  return (
    <>
      <Facet
        filterKey="ending"
        values={endingValues(facets.ending, filter.ending)}
        shown={ENDING_ORDER.length}
        note="Runs"
        startOpen
      />
      <OutcomeFacet values={facets.outcome} note={filtersRuns(filter) ? "Runs" : "Traces"} />
      {ownFacets.map(({ name, values, doubt }) => (
        <Facet key={name} filterKey={name} values={values} doubt={doubt && DOUBTS[doubt]} startOpen={!doubt} />
      ))}
      {FACETS.map((key) => (
        <Facet key={key} filterKey={key} values={facets[key]} startOpen={DIMENSIONS[key].open} />
      ))}
      {["user", "session", ...keptAttributes.map((key) => ATTRIBUTE_PREFIX + key)]
        .filter((key) => !ownFacets.some(({ name }) => name === key))
        .map((key) => (
          <TypedFacet key={key} filterKey={key} />
        ))}
    </>
  );
}

export function FilterRail(props: FiltersProps): ReactNode {
  return (
    <aside
      id={RAIL_ID}
      aria-label="Filters"
      className="w-60 shrink-0 overflow-y-auto border-r bg-surface p-2 max-xl:group-has-data-panel/list:hidden max-lg:hidden"
    >
      <Filters {...props} />
    </aside>
  );
}

/** Takes the rail's place on narrow screens. The filter key goes to whichever of the two is showing. */
export function FilterDialog(props: FiltersProps): ReactNode {
  const [open, setOpen] = useState(false);
  const { filter } = useList();
  const trigger = useRef<HTMLButtonElement>(null);
  useKeys({
    filters: () =>
      trigger.current?.offsetParent ? setOpen(true) : document.querySelector<HTMLElement>(`#${RAIL_ID} input`)?.focus(),
  });
  return (
    <Dialog
      title="Filters"
      open={open}
      onOpenChange={setOpen}
      trigger={
        <Button ref={trigger} className="lg:hidden">
          <ListFilter />
          Filters
        </Button>
      }
    >
      <div className="-mx-2">
        <Filters {...props} />
      </div>
      <div className="sticky -bottom-5 -mb-5 bg-raised py-3">
        <Button variant="primary" className="w-full" onClick={() => setOpen(false)}>
          Show {formatCount(props.counts.total, rowNoun(filter))}
        </Button>
      </div>
    </Dialog>
  );
}
