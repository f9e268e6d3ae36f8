"use client";

import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { TimeRangePicker } from "@/components/ui/time-range-picker";
import type { TimeWindow } from "@/lib/base/time";
import { listHref } from "@/lib/traces/list-state";
import { ActiveFilters } from "./active-filters";
import { FilterDialog, type FiltersProps } from "./filter-rail";
import { useList } from "./list-context";
import { SearchBox } from "./search-box";

interface ToolbarProps extends FiltersProps {
  /** The moments that the list was counted between. A copied link is pinned to them. */
  timeWindow: TimeWindow;
  /** Actions on the whole filtered list. Client components among them can read it with useList. */
  actions?: ReactNode;
}

export function Toolbar({ timeWindow, actions, ...filters }: ToolbarProps): ReactNode {
  const list = useList();
  const { filter, setFilter } = list;

  function pinnedLink(): string {
    const query = new URLSearchParams(location.search);
    const opened = { trace: query.get("trace"), span: query.get("span") };
    return location.origin + listHref({ ...list, filter: { ...filter, time: timeWindow } }, opened);
  }

  return (
    <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2 md:items-start md:@2xl:not-has-[li]:flex-nowrap md:@7xl:flex-nowrap">
      <SearchBox />
      <FilterDialog {...filters} />
      <TimeRangePicker time={filter.time} onChange={(time) => setFilter({ ...filter, time })} />
      <ActiveFilters />
      <div className="ml-auto flex h-8 shrink-0 items-center gap-1">
        {actions}
        <CopyButton
          text={pinnedLink}
          label="Copy link"
          icon={<Link2 />}
          size="sm"
          className="@max-4xl:gap-0 @max-4xl:text-[0px]"
        />
      </div>
    </div>
  );
}
