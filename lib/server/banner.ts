import type { Settings } from "./settings";

/** What a person needs next: where the pages are, and what to tell an exporter. */
export function banner(settings: Settings, demo: boolean, grpcPort: number | null): string {
  return [
    "",
    `Lastword is ready at ${settings.publicUrl}`,
    ...(demo ? [`The demo is at ${settings.publicUrl}/traces?project=demo`] : []),
    "",
    "Point an OpenTelemetry exporter at it:",
    "",
    `  export OTEL_EXPORTER_OTLP_ENDPOINT=${settings.publicUrl}`,
    "  export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
    "",
    ...(grpcPort ? [`OTLP/gRPC is on port ${grpcPort}.`] : []),
    ...(settings.databaseUrl ? [] : [`Data is kept in ${settings.dataDir}.`]),
    "Ctrl-C stops the server.",
    "",
  ].join("\n");
}
