import { functionalUpdate, type ReactTable, useTable } from "@tanstack/react-table";
import { useMemo, useState } from "react";
import { savePreference } from "@/components/shell/preferences";
import { isOneOf } from "@/lib/base/values";
import { SORT_KEYS, type TraceRow } from "@/lib/model/types";
import { columns, DEFAULT_COLUMNS, features } from "./columns";
import { useList } from "./list-context";

export type TraceTable = ReactTable<typeof features, TraceRow>;

const OPTIONAL_COLUMNS = columns.flatMap(({ id, enableHiding }) => (id && enableHiding !== false ? [id] : []));

/** Sorting lives in the URL and is done by the database; the choice of columns lives in a cookie. */
export function useTraceTable(traces: TraceRow[], savedColumns: string[] | null): TraceTable {
  const { sort, change } = useList();
  const [chosen, setChosen] = useState(savedColumns ?? DEFAULT_COLUMNS);
  const sorting = useMemo(() => [{ id: sort.key, desc: sort.descending }], [sort]);
  const columnVisibility = useMemo(
    () => Object.fromEntries(OPTIONAL_COLUMNS.map((id) => [id, chosen.includes(id)])),
    [chosen],
  );

  return useTable({
    features,
    columns,
    data: traces,
    getRowId: (trace) => trace.traceId,
    state: { sorting, columnVisibility },
    manualSorting: true,
    sortDescFirst: true,
    enableMultiSort: false,
    enableSortingRemoval: false,
    onSortingChange: (update) => {
      const [next] = functionalUpdate(update, sorting);
      if (next && isOneOf(SORT_KEYS, next.id)) change({ sort: { key: next.id, descending: next.desc } });
    },
    onColumnVisibilityChange: (update) => {
      const visibility = functionalUpdate(update, columnVisibility);
      const next = OPTIONAL_COLUMNS.filter((id) => visibility[id]);
      setChosen(next);
      savePreference("columns", next.join(","));
    },
  });
}
