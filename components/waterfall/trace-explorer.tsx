"use client";

import clsx from "clsx";
import { CircleDashed } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useProject } from "@/components/shell/viewer";
import { SpanDetail } from "@/components/span/span-detail";
import { Code } from "@/components/ui/code";
import { EmptyState } from "@/components/ui/empty-state";
import { LoadFailure } from "@/components/ui/load-states";
import { Notice } from "@/components/ui/notice";
import { useJson } from "@/components/ui/use-json";
import { formatCount } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import type { SpanView, TraceView } from "@/lib/traces/view-types";
import { RunLine } from "./run-line";
import { useSelectedSpan } from "./use-selected-span";
import { Waterfall } from "./waterfall";

interface TraceExplorerProps {
  trace: TraceView;
  /** `beside` puts the span's detail next to the waterfall where there is room. */
  layout: "stacked" | "beside";
}

export function TraceExplorer({ trace, layout }: TraceExplorerProps): ReactNode {
  const { traceId, rows, opening } = trace;
  const project = useProject();
  const { selectedId, settledId, asked, select } = useSelectedSpan(trace);
  const rowsById = useMemo(() => new Map(rows.map((row) => [row.spanId, row])), [rows]);
  const missing = useMemo(() => rows.filter(({ role }) => role === "missing").length, [rows]);

  const received = (rowsById.get(settledId)?.role ?? "missing") !== "missing";
  const isOpening = settledId === opening.span.spanId;
  const url = received && !isOpening ? href(`/api/ui/traces/${traceId}/spans/${settledId}`, project) : null;
  const { data, error, loading, retry } = useJson<SpanView>(url);
  const span = isOpening ? opening : (data ?? opening);
  const beside = layout === "beside";

  return (
    <>
      {trace.run && <RunLine run={trace.run} running={trace.running} selectedId={selectedId} onSelect={select} />}
      {missing > 0 && !trace.running && (
        <div className="border-b p-2">
          <Notice>
            {formatCount(missing, "parent span has", "parent spans have")} not arrived.{" "}
            {trace.run
              ? "The ending goes by the spans that did."
              : "It may still be running, or some spans were not exported."}
          </Notice>
        </div>
      )}
      <div className={clsx("flex min-h-0 flex-1 flex-col", beside && "lg:flex-row")}>
        <Waterfall
          rows={rows}
          selectedId={selectedId}
          asked={asked}
          onSelect={select}
          ownsArrows={beside}
          className={clsx(
            "max-h-[38dvh] shrink-0 border-line-strong border-b",
            beside && "lg:max-h-none lg:flex-1 lg:border-line lg:border-r lg:border-b-0",
          )}
        />
        <section
          key={span.span.spanId}
          aria-label="Span"
          aria-busy={loading || selectedId !== settledId}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          tabIndex={0}
          className={clsx(
            "@container relative min-h-0 flex-1 overflow-y-auto md:overscroll-contain -outline-offset-2 transition-opacity aria-busy:opacity-55 aria-busy:delay-200",
            beside && "lg:w-[clamp(26rem,40vw,44rem)] lg:flex-none",
          )}
        >
          {!received && (
            <EmptyState icon={<CircleDashed />} title="This span has not arrived">
              Nothing with the id <Code>{settledId}</Code> was received for this trace.
            </EmptyState>
          )}
          {received && error && <LoadFailure title="This span could not be opened" message={error} onRetry={retry} />}
          {received && !error && <SpanDetail traceId={traceId} view={span} rowsById={rowsById} onSelect={select} />}
        </section>
      </div>
    </>
  );
}
