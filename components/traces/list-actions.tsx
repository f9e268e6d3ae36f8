"use client";

import { Bookmark, Download } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { AlertOnThis } from "@/components/alerts/alert-on-this";
import { Button } from "@/components/ui/button";
import { Menu, MenuDownload, MenuLabel } from "@/components/ui/menu";
import { Popover } from "@/components/ui/popover";
import { formatCount } from "@/lib/base/format";
import type { Shown } from "@/lib/model/filter";
import { listHref, rowNoun } from "@/lib/traces/list-state";
import { useList } from "./list-context";

const SavedViews = dynamic(() => import("./saved-views").then((module) => module.SavedViews), {
  loading: () => <div className="h-28" />,
});

const ICON_WHEN_NARROW = "@max-5xl:gap-0 @max-5xl:text-[0px]";

function ExportItems({ rows, label, show }: { rows: "traces" | "calls"; label: string; show?: Shown }): ReactNode {
  const list = useList();
  const sort = rows === "calls" && list.sort.key !== "time" ? { key: "time" as const, descending: true } : list.sort;
  return (
    <fieldset aria-label={label}>
      <MenuLabel>{label}</MenuLabel>
      {Object.entries({ csv: "CSV", jsonl: "JSON Lines" }).map(([format, name]) => (
        <MenuDownload
          key={format}
          href={listHref({ ...list, sort, cursor: null }, { rows, format, show }, "/api/v1/traces/export")}
        >
          {name}
        </MenuDownload>
      ))}
    </fieldset>
  );
}

export function ListActions({
  traces,
  calls,
  show,
  canEdit,
}: {
  traces: number;
  /** Null for a list of runs, whose calls need not pass the filter themselves. */
  calls: number | null;
  show: Shown;
  canEdit: boolean;
}): ReactNode {
  const { project, filter } = useList();
  const [viewsOpen, setViewsOpen] = useState(false);
  return (
    <>
      {canEdit && <AlertOnThis project={project} filter={filter} className={ICON_WHEN_NARROW} />}
      <Popover
        label="Saved views"
        align="end"
        open={viewsOpen}
        onOpenChange={setViewsOpen}
        className="w-80"
        trigger={
          <Button variant="ghost" size="sm" title="Saved views" className={ICON_WHEN_NARROW}>
            <Bookmark />
            Views
          </Button>
        }
      >
        <SavedViews canEdit={canEdit} onChosen={() => setViewsOpen(false)} />
      </Popover>
      <Menu
        align="end"
        trigger={
          <Button variant="ghost" size="sm" title="Export" className={ICON_WHEN_NARROW}>
            <Download />
            Export
          </Button>
        }
      >
        <ExportItems rows="traces" show={show} label={formatCount(traces, rowNoun(filter))} />
        <ExportItems rows="calls" label={calls === null ? "All their calls" : formatCount(calls, "call")} />
      </Menu>
    </>
  );
}
