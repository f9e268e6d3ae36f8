import { credentialSchema, revoke } from "@/server/api/credentials";
import { apiRoute } from "@/server/api/route";

export const DELETE = apiRoute(
  { summary: "Revoke an ingest key", role: "admin", response: credentialSchema },
  ({ scope, params }) => revoke(scope, "ingest_key", params.id),
);
