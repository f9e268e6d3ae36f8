import type { Alert } from "@/lib/alerts/schemas/incident";
import type { Measurement } from "@/lib/alerts/schemas/rule";

export const TEST_SITE = { publicUrl: "https://lastword.example.com", project: "shop" };
export const TEST_NOW: Date = new Date("2026-03-10T14:20:30Z");

const MEASUREMENT: Measurement = {
  from: "2026-03-10T14:05:00.000Z",
  to: "2026-03-10T14:20:00.000Z",
  value: 0.219,
  count: 219,
  calls: 1000,
  at: "end",
  not_reported: 0,
  known: null,
  evidence_calls: 1000,
  unpriced_share: 0,
  cause: "output_truncated",
};

/** A truncated rate that has just fired. */
export function testAlert(changes: Partial<Alert> = {}): Alert {
  return {
    id: "00000000-0000-4000-8000-00000000000a",
    incident_id: "00000000-0000-4000-8000-00000000000b",
    rule_id: "00000000-0000-4000-8000-00000000000c",
    rule_name: "Cut-offs",
    severity: "warning",
    metric: "truncated_rate",
    threshold: 0.05,
    filter: "service=docs",
    group: "",
    former_groups: [],
    cause: "output_truncated",
    since: "2026-03-10T14:00:00.000Z",
    usual: 0.008,
    what_changed: "On summarize, max_tokens went from 1024 to 256.",
    first_step: null,
    at_firing: MEASUREMENT,
    last_breach: MEASUREMENT,
    latest: MEASUREMENT,
    fired_at: TEST_NOW.toISOString(),
    notified_at: null,
    resolved_at: null,
    resolution: null,
    ...changes,
  };
}
