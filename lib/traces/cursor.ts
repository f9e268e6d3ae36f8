import { FilterError } from "@/lib/model/filter-error";
import type { TraceSort } from "@/lib/model/types";

/** A place in a sorted list: just after this trace or, when paging back, just before it. */
export interface Cursor {
  value: number;
  traceId: string;
  backwards: boolean;
}

function sortName({ key, descending }: TraceSort): string {
  return `${key}_${descending ? "desc" : "asc"}`;
}

export function encodeCursor({ value, traceId, backwards }: Cursor, sort: TraceSort): string {
  return [sortName(sort), backwards ? "before" : "after", value, traceId].join("_");
}

export function decodeCursor(text: string, sort: TraceSort): Cursor {
  const [, name, side, value, traceId] =
    /^([a-z]+_[a-z]+)_(before|after)_(\d{1,15}(?:\.\d{1,20})?)_([0-9a-f]{32})$/.exec(text) ?? [];
  if (!traceId || name !== sortName(sort) || (sort.key !== "duration" && value?.includes("."))) {
    throw new FilterError("cursor", "The cursor is not one that this list gave out. Start again from the first page.");
  }
  return { value: Number(value), traceId, backwards: side === "before" };
}
