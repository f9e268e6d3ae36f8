import { KEY_PLACEHOLDER } from "@/lib/traces/setup-snippets";
import type { Settings } from "./settings";

/** What a person needs next: where the pages are, and what to tell an exporter. */
export function banner(settings: Settings, demo: boolean, grpcPort: number | null, setupLink: string | null): string {
  const team = settings.mode === "team";
  return [
    "",
    `Lastword is ready at ${settings.publicUrl}`,
    ...(demo ? [`The demo is at ${settings.publicUrl}/traces?project=demo`] : []),
    "",
    ...(setupLink
      ? ["Create the first admin with this link. It works once, for 24 hours:", "", `  ${setupLink}`, ""]
      : []),
    team
      ? `Create an ingest key at ${settings.publicUrl}/settings/keys, and give it to an OpenTelemetry exporter:`
      : "Point an OpenTelemetry exporter at it:",
    "",
    `  export OTEL_EXPORTER_OTLP_ENDPOINT=${settings.publicUrl}`,
    "  export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    ...(team ? [`  export OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20${KEY_PLACEHOLDER}`] : []),
    "",
    ...(grpcPort ? [`OTLP/gRPC is on port ${grpcPort}.`] : []),
    ...(settings.databaseUrl ? [] : [`Data is kept in ${settings.dataDir}.`]),
    "Ctrl-C stops the server.",
    "",
  ].join("\n");
}
