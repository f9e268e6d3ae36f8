const PROTOCOL = "OTEL_EXPORTER_OTLP_PROTOCOL";

/** Why a whole request was turned away, for the page that waits for a first call. Only the key is stored. */
export const REFUSAL_REASONS = {
  no_key: "it had no ingest key. Send one as `Authorization: Bearer lwk_…`",
  unknown_key: "its ingest key is not known, or has been revoked",
  api_token: "it had an API token, which cannot send spans. Use an ingest key",
  not_allowed:
    "it came from a web page, or in local mode through a proxy or by a name other than `localhost`. The reply to it says which",
  project_name: "its `x-lastword-project` header is not the slug of a project",
  path: "it went to the wrong path. An exporter's own `url` ends in `/v1/traces`, and `OTEL_EXPORTER_OTLP_ENDPOINT` has no path",
  content_type: "its `Content-Type` was neither `application/x-protobuf` nor `application/json`",
  compression: "this server cannot inflate its compression. Use gzip or none",
  unreadable: "its body was broken off, or was not OTLP in the encoding that its headers named",
  no_records: "its JSON had no `resourceSpans` or `resourceLogs` field",
  too_large: "it was too large. Lower `OTEL_BSP_MAX_EXPORT_BATCH_SIZE`",
  grpc_to_http: `it was gRPC, sent to the HTTP port. Set \`${PROTOCOL}=http/protobuf\`, or use the gRPC port`,
  http_to_grpc: "it was HTTP or TLS, sent to the port for plain gRPC. Use the address above, with `http/protobuf`",
} as const;

export type RefusalReason = keyof typeof REFUSAL_REASONS;
