import { z } from "zod";
import { insertCredential, listCredentials, revokeCredential } from "@/db/access/credentials";
import type { Role } from "@/lib/access/roles";
import type { Credential, CredentialKind } from "@/lib/access/types";
import type { RequestScope } from "../access/request-scope";
import { hashSecret, newSecret } from "../auth/bearer";
import { signature } from "../auth/caller";
import { teamAuth } from "../auth/team-auth";
import { getRuntime } from "../runtime/runtime";
import { accessFields } from "./access-fields";
import { ApiProblem, invalidFields } from "./problem";

const PREFIX_LENGTH = 10;

const fields = {
  id: z.string(),
  name: z.string(),
  role: accessFields.role.nullable().describe("Null for an ingest key, which can only send"),
  prefix: z.string().describe("How the secret begins"),
  created_by: z.string(),
  created_at: z.iso.datetime(),
  last_used_at: z.iso.datetime().nullable().describe("Right to about a minute"),
  revoked_at: z.iso.datetime().nullable(),
  expires_at: z.iso.datetime().nullable().describe("Null never expires, as for every ingest key"),
};

export const credentialSchema = z.object(fields).meta({ id: "Credential" });
export const newCredentialSchema = z.object({ ...fields, secret: z.string().describe("Given only this once") });

type CredentialJson = z.infer<typeof credentialSchema>;

function toJson(credential: Credential): CredentialJson {
  const { id, name, role, prefix, createdBy, createdAt, lastUsedAt, revokedAt, expiresAt } = credential;
  return {
    id,
    name,
    role,
    prefix,
    created_by: createdBy,
    created_at: createdAt.toISOString(),
    last_used_at: lastUsedAt?.toISOString() ?? null,
    revoked_at: revokedAt?.toISOString() ?? null,
    expires_at: expiresAt?.toISOString() ?? null,
  };
}

export async function credentialList({ db, project }: RequestScope, kind: CredentialKind): Promise<CredentialJson[]> {
  return (await listCredentials(db, project.id, kind)).map(toJson);
}

/** A token that could make a later one would never really expire, so its own expiry is the default and the limit. */
export function tokenExpiry({ caller, now }: RequestScope, given?: string | null): Date | null {
  const limit = caller.kind === "token" ? caller.expiresAt : null;
  if (given === undefined) return limit;
  const wanted = given === null ? null : new Date(given);
  const refuse = (message: string): never => {
    throw invalidFields([{ field: "expires_at", message }]);
  };
  if (wanted && wanted <= now) refuse("Give a time in the future.");
  if (wanted && wanted.getUTCFullYear() > 9999) refuse("Give a time before the year 10000, or null for never.");
  if (limit && (!wanted || wanted > limit))
    refuse(`A token cannot outlive the one that creates it, which expires at ${limit.toISOString()}.`);
  return wanted;
}

export async function issueCredential(
  { db, project, caller }: RequestScope,
  kind: CredentialKind,
  wanted: { name: string; role?: Role; expiresAt?: Date | null },
): Promise<z.infer<typeof newCredentialSchema>> {
  teamAuth();
  const secret = newSecret(kind);
  const created = await insertCredential(db, {
    ...wanted,
    projectId: project.id,
    kind,
    secretHash: hashSecret(secret),
    prefix: secret.slice(0, PREFIX_LENGTH),
    createdBy: signature(caller),
  });
  return { ...toJson(created), secret };
}

export async function revoke({ db, project }: RequestScope, kind: CredentialKind, id: string): Promise<CredentialJson> {
  const revoked = await revokeCredential(db, project.id, kind, id);
  if (!revoked) throw new ApiProblem(404, "The project has no key or token with this id.");
  db.audited.afterCommit(() => getRuntime().ingest.keys?.forget());
  return toJson(revoked);
}
