import type { ReactNode } from "react";
import { useProject, useViewer } from "@/components/shell/viewer";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { ErrorBadge, OutcomeChip } from "@/components/ui/outcome-chip";
import { ToolLinks } from "@/components/waterfall/tool-links";
import { causeHref, traceHref } from "@/lib/model/links";
import { DEFAULT_RANGE, rangeHolding } from "@/lib/model/time-range";
import type { CauseKey } from "@/lib/outcome/names";
import { causeOfOutcome } from "@/lib/traces/ending-fix";
import type { SpanView } from "@/lib/traces/view-types";
import type { WaterfallRow } from "@/lib/traces/waterfall";
import { AttributeList, Events } from "./attributes";
import { CauseCard } from "./cause-card";
import { Conversation } from "./conversation";
import { OutcomeFacts, Reasons } from "./outcome-facts";
import { ContextFacts, SpanFactList } from "./span-facts";

interface SpanDetailProps {
  traceId: string;
  view: SpanView;
  rowsById: Map<string, WaterfallRow>;
  onSelect: (spanId: string) => void;
}

export function SpanDetail({ traceId, view, rowsById, onSelect }: SpanDetailProps): ReactNode {
  const project = useProject();
  const { span, outcome } = view;
  const time = rangeHolding({ range: DEFAULT_RANGE }, new Date(view.traceStartMs), useViewer().now);
  const outcomes = [...view.chips, ...view.marks];
  const fixHref = (cause: CauseKey): string =>
    causeHref(project, cause, { time }, { trace: traceId, span: span.spanId });

  function spanLink(spanId: string): ReactNode {
    return (
      <button type="button" className="link text-left" onClick={() => onSelect(spanId)}>
        {rowsById.get(spanId)?.name || spanId}
      </button>
    );
  }

  return (
    <div className="flex flex-col gap-6 p-4 pb-10">
      <div className="flex flex-col gap-3">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h2 className="wrap-anywhere font-semibold text-base">{span.name}</h2>
          {outcomes.map((name) => {
            const cause = causeOfOutcome(name, outcome.error_kind);
            return (
              <OutcomeChip key={name} outcome={name} errorKind={outcome.error_kind} href={cause && fixHref(cause)} />
            );
          })}
          {span.errored && outcomes.length === 0 && <ErrorBadge />}
          <span className="ml-auto flex min-w-0 flex-wrap gap-x-3.5 empty:hidden">
            <ToolLinks links={view.links} />
          </span>
        </div>
        {view.causes.map((cause) => {
          const other = view.mishandlings.find(({ mark }) => mark === cause.key)?.otherSpanId;
          return (
            <CauseCard
              key={cause.key}
              cause={cause}
              view={view}
              href={fixHref(cause.key)}
              otherSpan={other && spanLink(other)}
            />
          );
        })}
        {view.controlFlow && <Notice>{view.controlFlow} That is control flow, and no error.</Notice>}
        {view.callSpanId && (
          <Notice>
            This span describes the same request as {spanLink(view.callSpanId)}, which carries the outcome and the
            tokens.
          </Notice>
        )}
        {view.countedIn && (
          <Notice>
            Two libraries recorded this request.{" "}
            <Link className="link" href={traceHref(project, view.countedIn.traceId, view.countedIn.spanId)}>
              Another trace
            </Link>{" "}
            carries the outcome and the tokens.
          </Notice>
        )}
        {view.marks.includes("not_reported") && (
          <Notice>Nothing that was recorded says how this call ended, so it may or may not have ended well.</Notice>
        )}
      </div>
      <div className="grid @xl:grid-cols-2 gap-x-8 gap-y-6">
        <SpanFactList view={view} />
        <div className="flex min-w-0 flex-col gap-6">
          <OutcomeFacts outcome={outcome} />
          <ContextFacts view={view} />
        </div>
      </div>
      <Reasons reasons={view.reasons} />
      {view.content && <Conversation content={view.content} outcome={outcome} />}
      <Events events={span.events} />
      <AttributeList title="Attributes" attributes={span.attributes} />
      <AttributeList title="Resource" attributes={view.resource} />
    </div>
  );
}
