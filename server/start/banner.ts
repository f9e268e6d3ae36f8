import { KEY_PLACEHOLDER } from "@/lib/setup/snippets";
import { describeRetention } from "../projects/retention";
import type { Settings } from "../runtime/settings";

interface StartFacts {
  demoSlug: string | null;
  grpcPort: number | null;
  setupLink: string | null;
  retentionDays: number | null;
}

/** What a person needs next: where the pages are, and what to tell an exporter. */
export function banner(settings: Settings, { demoSlug, grpcPort, setupLink, retentionDays }: StartFacts): string {
  const team = settings.mode === "team";
  return [
    "",
    `Lastword is ready at ${settings.publicUrl}`,
    ...(demoSlug ? [`The demo is at ${settings.publicUrl}/traces?project=${demoSlug}`] : []),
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
    describeRetention(retentionDays),
    "Ctrl-C stops the server.",
    "",
  ].join("\n");
}
