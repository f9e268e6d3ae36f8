"use client";

import type { ReactNode } from "react";
import { SearchField } from "@/components/ui/search-field";
import { useSwapParams } from "@/components/ui/use-swap-params";

export function IssueSearch({ search, maxLength }: { search: string; maxLength: number }): ReactNode {
  const swap = useSwapParams("replace");
  return (
    <SearchField
      value={search}
      onSearch={(words) => swap(["search", "cursor"], new URLSearchParams(words ? { search: words } : {}))}
      label="Search issues"
      maxLength={maxLength}
      className="max-sm:w-full sm:w-64"
    />
  );
}
