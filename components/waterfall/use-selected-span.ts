import { useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";
import type { TraceView } from "@/lib/traces/view-types";

/** A held key passes many spans a second. Browsers limit history writes, and each span's detail is a request. */
const SETTLE_MS = 80;

interface SelectedSpan {
  selectedId: string;
  /** The selection once it has come to rest, which is what the URL holds. */
  settledId: string;
  select: (spanId: string) => void;
}

export function useSelectedSpan({ traceId, opening }: TraceView): SelectedSpan {
  const query = useSearchParams();
  // The panel keeps showing a trace while the next one loads; the URL then speaks of that other trace.
  const isCurrent = (query.get("trace") ?? traceId).toLowerCase() === traceId;
  const [settledId, setSettledId] = useState(opening.span.spanId);
  const linkedId = (isCurrent && query.get("span")?.toLowerCase()) || settledId;
  if (linkedId !== settledId) setSettledId(linkedId);

  const [movingTo, select] = useState<string | null>(null);
  if (movingTo === settledId) select(null);

  useEffect(() => {
    if (!movingTo || !isCurrent) return;
    const timer = setTimeout(() => {
      const url = new URL(location.href);
      url.searchParams.set("span", movingTo);
      history.replaceState(null, "", url.href.replaceAll("%2C", ",").replaceAll("%3A", ":"));
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [movingTo, isCurrent]);

  return { selectedId: movingTo ?? settledId, settledId, select };
}
