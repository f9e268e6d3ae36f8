import type { ErrorKind, Outcome } from "@/lib/outcome/names";
import type { DerivedSpan, SpanRole } from "@/lib/spans/types";

/** One line of the waterfall. Kept small, since a trace may send ten thousand of them to the browser. */
export interface WaterfallRow {
  spanId: string;
  name: string;
  /** `missing` stands in for a parent that was named but never received. */
  role: SpanRole | "missing";
  depth: number;
  /** Since the trace's first span. */
  startMs: number;
  durationMs: number;
  /** How many of the rows that follow lie under this one. */
  descendants: number;
  outcomes?: Outcome[];
  errorKind?: ErrorKind;
  errored?: true;
  problemBelow?: true;
  /** It decided how the run ended. */
  decides?: true;
}

function spanRow({ span, role, chips, marks, outcome }: DerivedSpan, originUs: number): WaterfallRow {
  const outcomes = [...chips, ...marks];
  return {
    spanId: span.spanId,
    name: span.name,
    role,
    depth: 0,
    startMs: (span.startUs - originUs) / 1000,
    durationMs: (span.endUs - span.startUs) / 1000,
    descendants: 0,
    ...(outcomes.length > 0 && { outcomes }),
    ...(outcome.error_kind && { errorKind: outcome.error_kind }),
    ...(span.errored && { errored: true }),
  };
}

function missingRow(spanId: string, startMs: number): WaterfallRow {
  return { spanId, name: "Span not received", role: "missing", depth: 0, startMs, durationMs: 0, descendants: 0 };
}

export function hasProblem({ outcomes = [], errored }: Pick<WaterfallRow, "outcomes" | "errored">): boolean {
  if (outcomes.includes("cancelled")) return false;
  return errored === true || outcomes.some((outcome) => outcome !== "not_reported");
}

/** Depth first and without recursion, since a trace may be as deep as it is long. */
function flatten(tops: WaterfallRow[], children: Map<string, WaterfallRow[]>): WaterfallRow[] {
  const parents = new Map<WaterfallRow, WaterfallRow | undefined>();
  for (const top of tops) {
    const stack: [WaterfallRow, WaterfallRow | undefined][] = [[top, undefined]];
    for (let next = stack.pop(); next; next = stack.pop()) {
      const [row, parent] = next;
      if (parents.has(row)) continue;
      parents.set(row, parent);
      row.depth = parent ? parent.depth + 1 : 0;
      for (const child of children.get(row.spanId)?.toReversed() ?? []) stack.push([child, row]);
    }
  }
  const rows = [...parents.keys()];
  for (const row of rows.toReversed()) {
    const parent = parents.get(row);
    if (!parent) continue;
    parent.descendants += row.descendants + 1;
    if (row.problemBelow || hasProblem(row)) parent.problemBelow = true;
  }
  return rows;
}

/** Takes spans in order of start, and gives each exactly one row. */
export function waterfallRows(spans: DerivedSpan[], running = false): WaterfallRow[] {
  const received = new Set(spans.map(({ span }) => span.spanId));
  const children = new Map<string, WaterfallRow[]>();
  const roots: WaterfallRow[] = [];
  const rows = spans.map((derived) => {
    const row = spanRow(derived, spans[0]?.span.startUs ?? 0);
    if (derived.decides && !running) row.decides = true;
    const parentId = derived.span.parentSpanId;
    if (!parentId) roots.push(row);
    else if (children.has(parentId)) children.get(parentId)?.push(row);
    else {
      children.set(parentId, [row]);
      if (!received.has(parentId)) roots.push(missingRow(parentId, row.startMs));
    }
    return row;
  });
  // Spans whose parents form a cycle hang under no root, so every row is also tried as a top.
  return flatten([...roots, ...rows], children);
}

export function visibleRows(rows: WaterfallRow[], collapsed: ReadonlySet<string>): WaterfallRow[] {
  let hiddenUntil = -1;
  return rows.filter((row, index) => {
    if (index <= hiddenUntil) return false;
    if (collapsed.has(row.spanId)) hiddenUntil = index + row.descendants;
    return true;
  });
}

/** Nearest first. */
export function ancestorsOf(rows: WaterfallRow[], spanId: string): WaterfallRow[] {
  const position = rows.findIndex((row) => row.spanId === spanId);
  return rows.filter((row, index) => index < position && position <= index + row.descendants).reverse();
}
