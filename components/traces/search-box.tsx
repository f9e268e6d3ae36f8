"use client";

import type { ReactNode } from "react";
import { SearchField } from "@/components/ui/search-field";
import { useList } from "./list-context";

export function SearchBox(): ReactNode {
  const { filter, change } = useList();
  return (
    <SearchField
      value={filter.q}
      onSearch={(q) => change({ filter: { ...filter, q } }, "replace")}
      label="Search traces"
      placeholder="Search by name, or paste an id"
      maxLength={1000}
      className="max-md:w-full md:@2xl:w-48 md:@4xl:w-68 md:@max-2xl:flex-1 md:@2xl:shrink-0 md:min-w-24"
    />
  );
}
