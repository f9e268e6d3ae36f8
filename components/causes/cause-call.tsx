import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Link } from "@/components/ui/link";
import { OutcomeChip } from "@/components/ui/outcome-chip";
import { Timestamp } from "@/components/ui/timestamp";
import { formatDuration, formatNumber } from "@/lib/base/format";
import { impactLabelOf } from "@/lib/model/dimensions";
import { BLOCK_SOURCE_LABELS } from "@/lib/outcome/labels";
import type { DerivedSpan } from "@/lib/spans/types";

function asCode(value: string | undefined): ReactNode {
  return value && <Code>{value}</Code>;
}

function count(value: number | undefined): string | undefined {
  return value === undefined ? undefined : formatNumber(value);
}

function factsOf(call: DerivedSpan): [string, ReactNode][] {
  const { span, outcome, usage, maxTokens, model, tools } = call;
  const limit = maxTokens === undefined ? "" : ` / ${formatNumber(maxTokens)}`;
  return [
    ["Model", model],
    ["Raw finish", asCode(outcome.finish_raw)],
    ["Output tokens", usage.output !== undefined && `${formatNumber(usage.output)}${limit}`],
    ["Of those, reasoning", count(usage.reasoning || undefined)],
    ["Input tokens", count(usage.input)],
    ["Blocked by", outcome.block_source && BLOCK_SOURCE_LABELS[outcome.block_source]],
    ["HTTP status", outcome.http_status],
    ["Provider code", asCode(outcome.provider_code)],
    ["Error class", asCode(outcome.error_class)],
    ["Asked to wait", outcome.retry_after_ms !== undefined && formatDuration(outcome.retry_after_ms)],
    ["Tool", asCode(tools.join(", "))],
    ["Duration", formatDuration((span.endUs - span.startUs) / 1000)],
    ["Afterwards", impactLabelOf(call)],
  ];
}

/** What the span that the reader came from recorded. */
export function CauseCall({ call, href }: { call: DerivedSpan; href: string }): ReactNode {
  const { span, dimensions, chips, marks, outcome } = call;
  return (
    <section aria-label="Evidence" className="rounded-lg border">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 rounded-t-lg border-b bg-surface px-4 py-2.5">
        <h2 className="font-semibold">{call.role === "call" ? "This call" : "This span"}</h2>
        {[...chips, ...marks].map((name) => (
          <OutcomeChip key={name} outcome={name} errorKind={outcome.error_kind} />
        ))}
        <span className="wrap-anywhere min-w-0 text-muted">
          {dimensions.operation ?? span.name} · <Timestamp time={new Date(span.startUs / 1000)} />
        </span>
        <Link href={href} className="link ml-auto inline-flex items-center gap-1">
          Open trace
          <ArrowRight />
        </Link>
      </div>
      <dl className="flex flex-wrap gap-x-8 gap-y-3 px-4 py-3">
        {factsOf(call)
          .filter(([, value]) => value)
          .map(([label, value]) => (
            <div key={label} className="min-w-0">
              <dt className="text-faint text-xs">{label}</dt>
              <dd className="wrap-anywhere mt-0.5 font-medium tabular-nums">{value}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}
