import { z } from "zod";
import { accessFields } from "@/server/api/access-fields";
import {
  credentialList,
  credentialSchema,
  issueCredential,
  newCredentialSchema,
  tokenExpiry,
} from "@/server/api/credentials";
import { apiRoute } from "@/server/api/route";

export const GET = apiRoute(
  { summary: "List API tokens", role: "admin", response: z.object({ api_tokens: z.array(credentialSchema) }) },
  async ({ scope }) => ({ api_tokens: await credentialList(scope, "api_token") }),
);

export const POST = apiRoute(
  {
    summary: "Create an API token",
    role: "admin",
    body: z.strictObject({
      name: accessFields.name,
      role: accessFields.role,
      expires_at: z.iso
        .datetime({ offset: true, error: "Give a time such as 2030-01-31T00:00:00Z." })
        .nullish()
        .describe("Without it, the token never expires, unless the token that creates it does"),
    }),
    response: newCredentialSchema,
    status: 201,
  },
  ({ scope, body: { expires_at, ...wanted } }) =>
    issueCredential(scope, "api_token", { ...wanted, expiresAt: tokenExpiry(scope, expires_at) }),
);
