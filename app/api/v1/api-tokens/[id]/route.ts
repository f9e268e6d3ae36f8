import { credentialSchema, revoke } from "@/server/api/credentials";
import { apiRoute } from "@/server/api/route";

export const DELETE = apiRoute(
  { summary: "Revoke an API token", role: "admin", response: credentialSchema },
  ({ scope, params }) => revoke(scope, "api_token", params.id),
);
