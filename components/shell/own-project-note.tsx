"use client";

import { X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import { OWN_PROJECT_HASH } from "@/lib/access/return-address";
import { useOpenProjects } from "./open-projects";

/** Keeps a colleague's link from seeming to show their data, when it was opened in another project. */
export function OwnProjectNote(): ReactNode {
  const [{ current }, query] = [useOpenProjects(), useSearchParams().toString()];
  const [shownOn, show] = useState<string | null>(null);
  useEffect(() => show(location.hash === OWN_PROJECT_HASH ? query : null), [query]);
  if (shownOn !== query) return null;
  return (
    <div
      role="status"
      className="popup fixed inset-x-3 bottom-14 z-30 mx-auto flex w-fit items-center gap-2 py-1.5 pr-1.5 pl-3"
    >
      <p className="wrap-anywhere">That link names no project of yours, so it opened in {current?.name}.</p>
      <Button variant="ghost" size="icon" aria-label="Dismiss" onClick={() => show(null)}>
        <X />
      </Button>
    </div>
  );
}
