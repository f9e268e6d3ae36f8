import type { ReactNode } from "react";
import { ParamSelect } from "@/components/ui/param-select";
import type { IssueListState } from "@/lib/issues/list-state";
import { MAX_SEARCH_LENGTH } from "@/lib/issues/search";
import type { IssuePage } from "@/lib/issues/types";
import { IMPACTS } from "@/lib/model/dimensions";
import { filterLabel, valueLabel } from "@/lib/model/filter-terms";
import { IssueSearch } from "./issue-search";

const EVERY = { cause: "Any fix", service: "All services", environment: "All environments", impact: "Any impact" };
const WIDTH = "max-sm:min-w-0 max-sm:flex-1 max-sm:basis-2/5 sm:max-w-48";

export function IssueFilters({ list, choices }: { list: IssueListState; choices: IssuePage["choices"] }): ReactNode {
  const selects = (["cause", "service", "environment", "impact"] as const).map((key) => {
    const chosen: string[] = list.filter[key];
    const values = [...new Set([...(key === "impact" ? IMPACTS : choices[key]), ...chosen])];
    if (chosen.length > 1 || (values.length < 2 && chosen.length === 0)) return null;
    const options = values
      .map((value) => [value, valueLabel({ key, value })] as const)
      .sort((a, b) => a[1].localeCompare(b[1], "en"));
    return (
      <ParamSelect
        key={key}
        name={key}
        label={filterLabel(key)}
        value={chosen[0] ?? ""}
        options={[["", EVERY[key]], ...options]}
        className={WIDTH}
      />
    );
  });
  return (
    <div className="flex flex-wrap gap-2">
      <IssueSearch search={list.search} maxLength={MAX_SEARCH_LENGTH} />
      {selects}
      <ParamSelect
        name="sort"
        label="Order"
        value={list.sort === "reached" ? "" : list.sort}
        options={[
          ["", "Most bad runs"],
          ["count", "Most frequent"],
          ["last_seen", "Last seen"],
          ["first_seen", "Newest"],
        ]}
        className={`sm:ml-auto ${WIDTH}`}
      />
    </div>
  );
}
