import { useSearchParams } from "next/navigation";
import { useCallback, useEffect, useState } from "react";
import type { TraceView } from "@/lib/traces/view-types";

/** A held key passes many spans a second. Browsers limit history writes, and each span's detail is a request. */
const SETTLE_MS = 80;

interface SelectedSpan {
  selectedId: string;
  /** The selection once it has come to rest, which is what the URL holds. */
  settledId: string;
  /** Counts the calls of `select`, since asking for the selected span again must bring it into view. */
  asked: number;
  select: (spanId: string) => void;
}

export function useSelectedSpan({ traceId, opening }: TraceView): SelectedSpan {
  const query = useSearchParams();
  // The panel keeps showing a trace while the next one loads; the URL then speaks of that other trace.
  const isCurrent = (query.get("trace") ?? traceId).toLowerCase() === traceId;
  const [settledId, setSettledId] = useState(opening.span.spanId);
  const linkedId = (isCurrent && query.get("span")?.toLowerCase()) || settledId;
  if (linkedId !== settledId) setSettledId(linkedId);

  const [movingTo, setMovingTo] = useState<string | null>(null);
  if (movingTo === settledId) setMovingTo(null);
  const [asked, setAsked] = useState(0);
  const select = useCallback((spanId: string): void => {
    setMovingTo(spanId);
    setAsked((before) => before + 1);
  }, []);

  useEffect(() => {
    if (!movingTo || !isCurrent) return;
    const timer = setTimeout(() => {
      const url = new URL(location.href);
      url.searchParams.set("span", movingTo);
      history.replaceState(null, "", url.href.replaceAll("%2C", ",").replaceAll("%3A", ":"));
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [movingTo, isCurrent]);

  return { selectedId: movingTo ?? settledId, settledId, asked, select };
}
