import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useProject, useViewer } from "@/components/shell/viewer";
import { CopyButton } from "@/components/ui/copy-button";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { formatDuration, formatNumber } from "@/lib/base/format";
import { leadWith } from "@/lib/base/tables";
import { CONTEXT_KEYS, contextValue } from "@/lib/model/dimensions";
import { ATTRIBUTE_PREFIX, filtersBySpan, filterWith, parseFilter } from "@/lib/model/filter";
import { filterLabel, withTerms } from "@/lib/model/filter-terms";
import { tracesHref } from "@/lib/model/links";
import { rangeHolding } from "@/lib/model/time-range";
import { aheadLabel } from "@/lib/spans/clock";
import type { SpanRole } from "@/lib/spans/types";
import type { SpanView } from "@/lib/traces/view-types";
import { DetailSection } from "./detail-section";

const ROLE_TITLES: Record<SpanRole, string> = {
  call: "Model call",
  wrapper: "Wrapper",
  embedding: "Embedding",
  tool: "Tool",
  agent: "Agent",
  guardrail: "Guardrail",
  other: "Span",
};

interface FilterFactProps {
  view: SpanView;
  filterKey: string;
  value?: string;
  name?: string;
}

/** A value that links to the traces that share it: over the range being viewed, or else one that holds this trace. */
function FilterFact({ view, filterKey: key, value, name = value }: FilterFactProps): ReactNode {
  const [project, query, { now }] = [useProject(), useSearchParams(), useViewer()];
  if (!value) return null;
  const viewed = parseFilter(query);
  const start = new Date(
    filtersBySpan(withTerms(filterWith(), [{ key, value }])) ? view.span.startUs / 1000 : view.traceStartMs,
  );
  const range = filterWith({ time: rangeHolding(viewed.time, start, now), show: viewed.show });
  return (
    <Fact label={filterLabel(key)}>
      <Link
        href={tracesHref(project, withTerms(range, [{ key, value }]))}
        className="underline decoration-line-strong underline-offset-3 hover:text-accent hover:decoration-accent"
      >
        {name}
      </Link>
    </Fact>
  );
}

function NumberFact({ label, value }: { label: string; value?: number }): ReactNode {
  return <Fact label={label}>{value !== undefined && formatNumber(value)}</Fact>;
}

export function SpanFactList({ view }: { view: SpanView }): ReactNode {
  const { span, usage, tools, streaming, timeToFirstTokenMs } = view;
  return (
    <DetailSection title={ROLE_TITLES[view.role]}>
      <Facts>
        <FilterFact view={view} filterKey="model" value={view.model} />
        <FilterFact view={view} filterKey="provider" value={view.provider} />
        <Fact label="Started">
          <Timestamp time={new Date(span.startUs / 1000)} />
        </Fact>
        <Fact label="Sender's clock">{span.aheadMs && `${aheadLabel(span.aheadMs)} ahead, corrected here`}</Fact>
        <Fact label="Duration">{formatDuration((span.endUs - span.startUs) / 1000)}</Fact>
        <Fact label="First token">{timeToFirstTokenMs !== undefined && formatDuration(timeToFirstTokenMs)}</Fact>
        <Fact label="Streamed">{streaming !== undefined && (streaming ? "Yes" : "No")}</Fact>
        <NumberFact label="Input tokens" value={usage.input} />
        <NumberFact label="Read from cache" value={usage.cacheRead || undefined} />
        <NumberFact label="Written to cache" value={usage.cacheWrite || undefined} />
        <NumberFact label="Output tokens" value={usage.output} />
        <NumberFact label="Of them reasoning" value={usage.reasoning || undefined} />
        <NumberFact label="Output limit" value={view.maxTokens} />
        <Fact label={view.role === "tool" || view.role === "agent" ? "Tool" : "Tools asked for"}>
          {tools.length > 0 && tools.join(", ")}
        </Fact>
        <Fact label="Sampled">{(view.dimensions.weight ?? 1) > 1 && `1 in ${view.dimensions.weight}`}</Fact>
        <Fact label="Status">{span.errored && "Error"}</Fact>
        <FilterFact view={view} filterKey="sender" value={view.sender} name={view.senderName} />
        <Fact label="Span id">
          <span className="flex items-center text-xs/5">
            <code className="truncate">{span.spanId}</code>
            <CopyButton text={span.spanId} label="Copy span id" className="-my-3" />
          </span>
        </Fact>
      </Facts>
    </DetailSection>
  );
}

export function ContextFacts({ view }: { view: SpanView }): ReactNode {
  const { dimensions } = view;
  const values = [
    ...leadWith(["operation", "service", "environment", "release", "prompt_version", "user"], CONTEXT_KEYS).map(
      (key) => [key, contextValue(dimensions, key)] as const,
    ),
    ...Object.entries(dimensions.kept ?? {}).map(([key, value]) => [ATTRIBUTE_PREFIX + key, value] as const),
  ].filter(([, value]) => value);
  if (values.length === 0) return null;
  return (
    <DetailSection title="Context">
      <Facts>
        {values.map(([key, value]) => (
          <FilterFact key={key} view={view} filterKey={key} value={value} />
        ))}
      </Facts>
    </DetailSection>
  );
}
