// biome-ignore-all lint/suspicious/noArrayIndexKey: messages have no ids, and never move
import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";
import { BADGE_SHAPE } from "@/components/ui/badge";
import { OUTCOME_ICONS, outcomeColor } from "@/components/ui/outcome-style";
import { formatNumber } from "@/lib/base/format";
import type { Chip, OutcomeFields } from "@/lib/outcome/names";
import { CONTENT_CAPS } from "@/lib/spans/content";
import type { Message, MessagePart, SpanContent } from "@/lib/spans/types";
import { DetailSection } from "./detail-section";

const PART_LABELS: Record<MessagePart["type"], string | null> = {
  text: null,
  reasoning: "Reasoning",
  refusal: "Refusal",
  tool_call: "Tool call",
  tool_result: "Tool result",
  other: "Other content",
};

function ending(outcome: OutcomeFields): [Chip, string] | null {
  if (outcome.truncated) return ["truncated", "Truncated here"];
  if (outcome.finish_missing) return ["stream_cut", "The stream ended here"];
  if (outcome.block_source === "provider_output") return ["blocked", "Blocked here"];
  return outcome.empty_response ? ["empty_response", "Nothing came back"] : null;
}

function EndMark({ chip, label }: { chip: Chip; label: string }): ReactNode {
  const Icon = OUTCOME_ICONS[chip];
  return (
    <span
      className={clsx("tinted ml-1 select-none align-middle font-sans", BADGE_SHAPE)}
      style={{ "--tone": outcomeColor(chip) } as CSSProperties}
    >
      <Icon />
      {label}
    </span>
  );
}

function Part({ part: { type, name, text }, end }: { part: MessagePart; end: ReactNode }): ReactNode {
  const isTool = type === "tool_call" || type === "tool_result";
  return (
    <div>
      {PART_LABELS[type] && (
        <div className="text-faint text-xs/5">
          {PART_LABELS[type]} {name && <code className="text-ink">{name}</code>}
        </div>
      )}
      <p
        dir="auto"
        className={clsx(
          "wrap-anywhere whitespace-pre-wrap",
          isTool && "font-mono text-xs/5",
          type === "reasoning" && "text-muted",
        )}
      >
        {text}
        {end}
      </p>
    </div>
  );
}

function Turn({
  message: { role, parts },
  isAnswer,
  end,
}: {
  message: Message;
  isAnswer?: boolean;
  end?: ReactNode;
}): ReactNode {
  return (
    <li
      className={clsx(
        "flex flex-col gap-1.5 rounded-lg border px-3 py-2.5",
        isAnswer ? "border-line-strong" : "bg-surface",
      )}
    >
      <div className="wrap-anywhere font-medium text-faint text-xs capitalize">{isAnswer ? "Answer" : role}</div>
      {parts.map((part, index) => (
        <Part key={index} part={part} end={index === parts.length - 1 && end} />
      ))}
      {parts.length === 0 && end && <p>{end}</p>}
    </li>
  );
}

export function Conversation({ content, outcome }: { content: SpanContent; outcome: OutcomeFields }): ReactNode {
  const { input, output, errorMessage, capped } = content;
  const end = ending(outcome);
  const mark = end && <EndMark chip={end[0]} label={end[1]} />;
  return (
    <>
      {errorMessage && (
        <DetailSection title="Error message">
          <p className="wrap-anywhere whitespace-pre-wrap font-mono text-xs/5">{errorMessage}</p>
        </DetailSection>
      )}
      {input.length + output.length > 0 && (
        <DetailSection title="Conversation">
          <ol className="flex flex-col gap-2">
            {input.map((message, index) => (
              <Turn key={index} message={message} />
            ))}
            {output.map((message, index) => (
              <Turn key={index} message={message} isAnswer end={index === output.length - 1 && mark} />
            ))}
          </ol>
          {capped && (
            <p className="mt-2 text-faint text-xs">
              Some text was left out: a span keeps at most {formatNumber(CONTENT_CAPS.input)} characters of input and{" "}
              {formatNumber(CONTENT_CAPS.output)} of output.
            </p>
          )}
        </DetailSection>
      )}
    </>
  );
}
