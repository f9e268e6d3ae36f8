import { and, desc, eq, gt, isNull, type SQL, sql } from "drizzle-orm";
import type { Credential, CredentialKind } from "@/lib/access/types";
import type { Database } from "../core/connect";
import { accessLinks, credentials } from "../core/schema/access";
import { projects } from "../core/schema/projects";

const { id, name, role, prefix, createdBy, createdAt, lastUsedAt, revokedAt, expiresAt } = credentials;
const COLUMNS = { id, name, role, prefix, createdBy, createdAt, lastUsedAt, revokedAt, expiresAt };

const LAST_USE_PRECISION_MS = 60_000;

export type UsedCredential = Credential & { projectId: number; projectSlug: string };

function works(): SQL {
  return sql`(${isNull(revokedAt)} and (${isNull(expiresAt)} or ${gt(expiresAt, new Date())}))`;
}

function ofProject(projectId: number, kind: CredentialKind): SQL | undefined {
  return and(eq(credentials.projectId, projectId), eq(credentials.kind, kind));
}

export async function insertCredential(db: Database, row: typeof credentials.$inferInsert): Promise<Credential> {
  const [created] = await db.orm.insert(credentials).values(row).returning(COLUMNS);
  return created as Credential;
}

/** Those that work first, then the newest. */
export function listCredentials(db: Database, projectId: number, kind: CredentialKind): Promise<Credential[]> {
  return db.orm
    .select(COLUMNS)
    .from(credentials)
    .where(ofProject(projectId, kind))
    .orderBy(desc(works()), desc(createdAt));
}

/** A token's open invitations go with it. */
export function revokeCredential(
  db: Database,
  projectId: number,
  kind: CredentialKind,
  credentialId: string,
): Promise<Credential | null> {
  return db.orm.transaction(async (orm) => {
    const [revoked] = await orm
      .update(credentials)
      .set({ revokedAt: sql`coalesce(${revokedAt}, now())` })
      .where(and(ofProject(projectId, kind), eq(id, credentialId)))
      .returning(COLUMNS);
    if (revoked) await orm.delete(accessLinks).where(eq(accessLinks.creatorId, revoked.id));
    return revoked ?? null;
  });
}

/** Finds a credential that is neither revoked nor expired, and notes its use. */
export async function presentCredential(
  db: Database,
  kind: CredentialKind,
  secretHash: string,
): Promise<UsedCredential | null> {
  const [found] = await db.orm
    .select({ ...COLUMNS, projectId: projects.id, projectSlug: projects.slug })
    .from(credentials)
    .innerJoin(projects, eq(projects.id, credentials.projectId))
    .where(and(eq(credentials.secretHash, secretHash), eq(credentials.kind, kind), works()));
  const now = new Date();
  if (found && +now - +(found.lastUsedAt ?? 0) > LAST_USE_PRECISION_MS) {
    await db.orm.update(credentials).set({ lastUsedAt: now }).where(eq(id, found.id));
  }
  return found ?? null;
}

/** Null for one that is unknown, revoked or without an expiry. */
export async function findExpiry(db: Database, secretHash: string): Promise<Date | null> {
  const unrevoked = and(eq(credentials.secretHash, secretHash), isNull(revokedAt));
  const [found] = await db.orm.select({ expiresAt }).from(credentials).where(unrevoked);
  return found?.expiresAt ?? null;
}
