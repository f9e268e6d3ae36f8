import { readdirSync } from "node:fs";
import path from "node:path";
import { groupBy } from "@/lib/base/group-by";
import type { OtlpSpan } from "@/lib/otlp/types";
import { readRecording } from "./frameworks/recordings";
import { derive } from "./read-spans";
import { SAMPLE_CALLS } from "./sender-samples";

export interface ModelTrace {
  source: string;
  spans: OtlpSpan[];
}

function recordedIn(kind: string): ModelTrace[] {
  const folder = path.join(import.meta.dirname, "fixtures", kind);
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".json"))
    .flatMap((source) => {
      const traces = groupBy(readRecording(path.join(folder, source)).spans, ({ traceId }) => traceId);
      return [...traces.values()].map((spans) => ({ source, spans }));
    });
}

/** Each sender's sample call, and every recorded trace in which Lastword finds a call. */
export function modelTraces(): ModelTrace[] {
  const recorded = ["frameworks", "runs", "reported"].flatMap(recordedIn);
  return [
    ...SAMPLE_CALLS.map(([source, span]) => ({ source, spans: [span] })),
    ...recorded.filter(({ spans }) => derive(spans).some(({ role }) => role === "call")),
  ];
}
