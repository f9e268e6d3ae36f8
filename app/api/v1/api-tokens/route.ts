import { z } from "zod";
import { accessFields } from "@/lib/server/api/access-fields";
import { credentialList, credentialSchema, issueCredential, newCredentialSchema } from "@/lib/server/api/credentials";
import { apiRoute } from "@/lib/server/api/route";

export const GET = apiRoute(
  { summary: "List API tokens", role: "admin", response: z.object({ api_tokens: z.array(credentialSchema) }) },
  async ({ scope }) => ({ api_tokens: await credentialList(scope, "api_token") }),
);

export const POST = apiRoute(
  {
    summary: "Create an API token",
    role: "admin",
    body: z.strictObject({ name: accessFields.name, role: accessFields.role }),
    response: newCredentialSchema,
    status: 201,
  },
  ({ scope, body }) => issueCredential(scope, "api_token", body),
);
