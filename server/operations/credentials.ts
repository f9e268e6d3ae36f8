import { z } from "zod";
import { accessFields } from "../api/access-fields";
import {
  credentialList,
  credentialSchema,
  issueCredential,
  newCredentialSchema,
  revoke,
  tokenExpiry,
} from "../api/credentials";
import { type Operation, projectOperation } from "./operation";

export const credentialOperations: Operation[] = [
  projectOperation(
    "GET /ingest-keys",
    { summary: "List ingest keys", role: "admin", response: z.object({ ingest_keys: z.array(credentialSchema) }) },
    async ({ scope }) => ({ ingest_keys: await credentialList(scope, "ingest_key") }),
  ),
  projectOperation(
    "POST /ingest-keys",
    {
      summary: "Create an ingest key",
      role: "admin",
      body: z.strictObject({ name: accessFields.name }),
      response: newCredentialSchema,
      status: 201,
    },
    ({ scope, body }) => issueCredential(scope, "ingest_key", body),
  ),
  projectOperation(
    "DELETE /ingest-keys/{id}",
    { summary: "Revoke an ingest key", role: "admin", response: credentialSchema },
    ({ scope, params }) => revoke(scope, "ingest_key", params.id),
  ),
  projectOperation(
    "GET /api-tokens",
    { summary: "List API tokens", role: "admin", response: z.object({ api_tokens: z.array(credentialSchema) }) },
    async ({ scope }) => ({ api_tokens: await credentialList(scope, "api_token") }),
  ),
  projectOperation(
    "POST /api-tokens",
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
  ),
  projectOperation(
    "DELETE /api-tokens/{id}",
    { summary: "Revoke an API token", role: "admin", response: credentialSchema },
    ({ scope, params }) => revoke(scope, "api_token", params.id),
  ),
];
