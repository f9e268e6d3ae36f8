"use client";

import { Bookmark, Download } from "lucide-react";
import dynamic from "next/dynamic";
import { type ReactNode, useState } from "react";
import { AlertOnThis } from "@/components/alerts/alert-on-this";
import { Button } from "@/components/ui/button";
import { Menu, MenuLabel } from "@/components/ui/menu";
import { Popover } from "@/components/ui/popover";
import type { ExportMenuProps } from "./export-menu";
import { useList } from "./list-context";

const SavedViews = dynamic(() => import("./saved-views").then((module) => module.SavedViews), {
  loading: () => <div className="h-28" />,
});

const ExportMenu = dynamic(() => import("./export-menu").then((module) => module.ExportMenu), {
  loading: () => <MenuLabel>Counting…</MenuLabel>,
});

const ICON_WHEN_NARROW = "@max-5xl:gap-0 @max-5xl:text-[0px]";

export function ListActions({ canEdit, ...exported }: ExportMenuProps & { canEdit: boolean }): ReactNode {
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
        <ExportMenu {...exported} />
      </Menu>
    </>
  );
}
