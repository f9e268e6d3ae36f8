import { useCallback, useMemo, useState } from "react";
import type { KeyAction } from "@/components/keys/key-table";
import { ancestorsOf, hasProblem, visibleRows, type WaterfallRow } from "@/lib/traces/waterfall";

interface SpanTree {
  visible: WaterfallRow[];
  /** Of the selected span among `visible`; -1 while it is folded away. */
  position: number;
  collapsed: ReadonlySet<string>;
  problems: number;
  toggle: (spanId: string) => void;
  moves: Pick<Record<KeyAction, () => void>, "nextSpan" | "previousSpan" | "nextProblem" | "fold" | "unfold">;
}

/** Folding and moving about in the waterfall. `request` changes whenever a span is asked for. */
export function useSpanTree(
  rows: WaterfallRow[],
  selectedId: string,
  request: string,
  select: (spanId: string) => void,
): SpanTree {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const visible = useMemo(() => visibleRows(rows, collapsed), [rows, collapsed]);
  const position = useMemo(() => visible.findIndex(({ spanId }) => spanId === selectedId), [visible, selectedId]);
  const problems = useMemo(() => rows.filter(hasProblem).length, [rows]);

  const toggle = useCallback((spanId: string): void => {
    setCollapsed((before) => {
      const after = new Set(before);
      if (!after.delete(spanId)) after.add(spanId);
      return after;
    });
  }, []);

  // A span that is asked for, such as by a link in the detail, is unfolded into view.
  const [unfoldedFor, setUnfoldedFor] = useState(request);
  if (unfoldedFor !== request) {
    setUnfoldedFor(request);
    const above = new Set(ancestorsOf(rows, selectedId).map(({ spanId }) => spanId));
    if ([...collapsed].some((id) => above.has(id)))
      setCollapsed(new Set([...collapsed].filter((id) => !above.has(id))));
  }

  const go = (row: WaterfallRow | undefined): void => row && select(row.spanId);
  const isOpen = Boolean(visible[position]?.descendants) && !collapsed.has(selectedId);
  const moves: SpanTree["moves"] = {
    nextSpan: () => go(visible[position + 1]),
    previousSpan: () => go(visible[position - 1]),
    nextProblem: () => {
      const current = rows.findIndex(({ spanId }) => spanId === selectedId);
      go(rows.find((row, index) => index > current && hasProblem(row)) ?? rows.find(hasProblem));
    },
    fold: () => (isOpen ? toggle(selectedId) : go(ancestorsOf(rows, selectedId)[0])),
    unfold: () => (collapsed.has(selectedId) ? toggle(selectedId) : go(isOpen ? visible[position + 1] : undefined)),
  };
  return { visible, position, collapsed, problems, toggle, moves };
}
