import { type ReactNode, useEffect, useState } from "react";
import { MenuDownload, MenuLabel } from "@/components/ui/menu";
import { fetchJson } from "@/components/ui/use-json";
import { formatCount } from "@/lib/base/format";
import { type ExportSnapshot, MOST_IN_SNAPSHOT } from "@/lib/export/snapshot";
import type { Shown } from "@/lib/model/filter";
import { type ListState, listHref, NEWEST_FIRST, rowNoun } from "@/lib/traces/list-state";
import { useList } from "./list-context";

export interface ExportMenuProps {
  /** As the page counted them. */
  traces: number;
  /** Null for a list of runs, whose calls need not pass the filter themselves. */
  calls: number | null;
  show: Shown;
  /** Where the range began when the page was read. */
  from: Date;
}

interface ExportItemsProps {
  list: ListState;
  rows: "traces" | "calls";
  label: string;
  snapshot?: string;
}

function ExportItems({ list, rows, label, snapshot }: ExportItemsProps): ReactNode {
  const sort = rows === "calls" && list.sort.key !== "time" ? NEWEST_FIRST : list.sort;
  return (
    <fieldset aria-label={label}>
      <MenuLabel>{label}</MenuLabel>
      {Object.entries({ csv: "CSV", jsonl: "JSON Lines" }).map(([format, name]) => (
        <MenuDownload
          key={format}
          href={listHref({ ...list, sort }, { rows, format, snapshot }, "/api/v1/traces/export")}
        >
          {name}
        </MenuDownload>
      ))}
    </fieldset>
  );
}

/** Undefined until the server answers, and null if it could not take one, as when its disk is full. */
function useSnapshot(url: string | null): ExportSnapshot | null | undefined {
  const [taken, setTaken] = useState<{ url: string; snapshot: ExportSnapshot | null }>();
  useEffect(() => {
    if (!url) return;
    const request = new AbortController();
    fetchJson<{ snapshot: ExportSnapshot | null }>(url, { method: "POST", signal: request.signal })
      .catch(() => ({ snapshot: null }))
      .then(({ snapshot }) => request.signal.aborted || setTaken({ url, snapshot }));
    return () => request.abort();
  }, [url]);
  if (!url) return null;
  return taken?.url === url ? taken.snapshot : undefined;
}

/** Counts as it opens, and each file then holds the rows that were counted. */
export function ExportMenu(props: ExportMenuProps): ReactNode {
  // The page may be read again while the menu is open.
  const [{ traces, calls, show, from }] = useState(props);
  const { project, filter, sort } = useList();
  const time = "range" in filter.time ? { from } : filter.time;
  const list = { project, filter: { ...filter, time, show }, sort, cursor: null };
  const fits = Math.max(traces, calls ?? 0) <= MOST_IN_SNAPSHOT;
  const snapshot = useSnapshot(fits ? listHref(list, {}, "/api/ui/export-snapshots") : null);
  if (snapshot === undefined) return <MenuLabel>Counting…</MenuLabel>;

  const counted = snapshot ?? { traces, calls };
  const label = (count: number, noun: string): string => (snapshot ? "" : "About ") + formatCount(count, noun);
  const shared = { list, snapshot: snapshot?.id };
  return (
    <>
      <ExportItems {...shared} rows="traces" label={label(counted.traces, rowNoun(filter))} />
      <ExportItems
        {...shared}
        rows="calls"
        label={counted.calls === null ? "All their calls" : label(counted.calls, "call")}
      />
    </>
  );
}
