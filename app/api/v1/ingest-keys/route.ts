import { z } from "zod";
import { accessFields } from "@/server/api/access-fields";
import { credentialList, credentialSchema, issueCredential, newCredentialSchema } from "@/server/api/credentials";
import { apiRoute } from "@/server/api/route";

export const GET = apiRoute(
  { summary: "List ingest keys", role: "admin", response: z.object({ ingest_keys: z.array(credentialSchema) }) },
  async ({ scope }) => ({ ingest_keys: await credentialList(scope, "ingest_key") }),
);

export const POST = apiRoute(
  {
    summary: "Create an ingest key",
    role: "admin",
    body: z.strictObject({ name: accessFields.name }),
    response: newCredentialSchema,
    status: 201,
  },
  ({ scope, body }) => issueCredential(scope, "ingest_key", body),
);
