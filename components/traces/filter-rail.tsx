"use client";

import { ListFilter } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { formatCount } from "@/lib/base/format";
import { leadWith } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { DIMENSION_COLUMNS, DIMENSIONS } from "@/lib/model/dimensions";
import { ATTRIBUTE_PREFIX } from "@/lib/model/filter";
import type { FacetValue, TraceCounts } from "@/lib/model/types";
import { CHIPS, OUTCOMES } from "@/lib/outcome/names";
import { Facet, TypedFacet } from "./facet";

const RAIL_ID = "filter-rail";

/** In the order shown, after the outcomes. */
const FACETS = leadWith(
  [
    "impact",
    "operation",
    "model",
    "service",
    "release",
    "environment",
    "provider",
    "cause",
    "error_kind",
    "prompt_version",
  ],
  DIMENSION_COLUMNS,
);

/** Outcomes keep their places. The five chips are listed even at 0, which is news too. */
function outcomeValues(counted: FacetValue[]): FacetValue[] {
  return OUTCOMES.map((value) => ({
    value,
    traces: counted.find((known) => known.value === value)?.traces ?? 0,
  })).filter(({ value, traces }) => traces > 0 || isOneOf(CHIPS, value));
}

export interface FiltersProps {
  counts: TraceCounts;
  keptAttributes: string[];
}

function Filters({ counts: { facets }, keptAttributes }: FiltersProps): ReactNode {
  return (
    <>
      <Facet
        filterKey="outcome"
        values={outcomeValues(facets.outcome)}
        shown={OUTCOMES.length}
        note="Traces"
        startOpen
      />
      {FACETS.map((key) => (
        <Facet key={key} filterKey={key} values={facets[key]} startOpen={DIMENSIONS[key].open} />
      ))}
      {["user", "session", ...keptAttributes.map((key) => ATTRIBUTE_PREFIX + key)].map((key) => (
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
          Show {formatCount(props.counts.total, "trace")}
        </Button>
      </div>
    </Dialog>
  );
}
