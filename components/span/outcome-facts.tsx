import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { formatDuration } from "@/lib/base/format";
import { isOneOf } from "@/lib/base/values";
import { BLOCK_SOURCE_LABELS } from "@/lib/outcome/labels";
import { OUTCOME_INFO, OUTCOMES, type OutcomeFields } from "@/lib/outcome/names";
import type { Reason } from "@/lib/spans/types";
import { DetailSection } from "./detail-section";

const FIELD_LABELS: Record<keyof OutcomeFields, string> = {
  finish_normalized: "Finish",
  finish_raw: "Provider's word",
  truncated: "Truncated",
  blocked: "Blocked",
  block_source: "Blocked by",
  refusal: "Refusal",
  empty_response: "Empty response",
  finish_missing: "Stream cut",
  incomplete: "Incomplete",
  finish_error: "Finish error",
  error_kind: "Error kind",
  error_class: "Error class",
  provider_code: "Provider code",
  http_status: "HTTP status",
  retryable: "Retryable",
  retry_after_ms: "Retry after",
  attempt: "Attempt",
};
const FIELDS = Object.keys(FIELD_LABELS) as (keyof OutcomeFields)[];

function fieldValue(outcome: OutcomeFields, field: keyof OutcomeFields): ReactNode {
  const value = outcome[field];
  if (field === "block_source" && outcome.block_source) return BLOCK_SOURCE_LABELS[outcome.block_source];
  if (field === "retry_after_ms") return formatDuration(outcome.retry_after_ms);
  if (value === true) return "Yes";
  return typeof value === "string" ? <Code>{value}</Code> : value;
}

export function OutcomeFacts({ outcome }: { outcome: OutcomeFields }): ReactNode {
  const fields = FIELDS.filter((field) => outcome[field] !== undefined);
  if (fields.length === 0) return null;
  return (
    <DetailSection title="Outcome">
      <Facts>
        {fields.map((field) => (
          <Fact key={field} label={<span title={field}>{FIELD_LABELS[field]}</span>}>
            {fieldValue(outcome, field)}
          </Fact>
        ))}
      </Facts>
    </DetailSection>
  );
}

function subjectLabel(subject: string): string {
  if (isOneOf(OUTCOMES, subject)) return OUTCOME_INFO[subject].label;
  return isOneOf(FIELDS, subject) ? FIELD_LABELS[subject] : subject;
}

export function Reasons({ reasons }: { reasons: Reason[] }): ReactNode {
  if (reasons.length === 0) return null;
  return (
    <DetailSection title="Why it was read this way">
      <Facts className="grid-cols-[8.75rem_minmax(0,1fr)]! gap-y-2.5">
        {reasons.map(({ subject, attribute, value, rule }) => (
          <Fact key={`${subject} ${attribute} ${rule}`} label={subjectLabel(subject)}>
            <Code>{value === undefined ? attribute : `${attribute} = ${value}`}</Code>
            <span className="mt-0.5 block text-muted">{rule}</span>
          </Fact>
        ))}
      </Facts>
    </DetailSection>
  );
}
