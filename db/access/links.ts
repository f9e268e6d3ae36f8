import { and, asc, eq, gt, isNull, type SQL, sql } from "drizzle-orm";
import type { Invitation, LinkKind, User } from "@/lib/access/types";
import type { Database } from "../core/connect";
import { LOCKS } from "../core/locks";
import { accessLinks } from "../core/schema/access";
import { users } from "../core/schema/auth";
import { projects } from "../core/schema/projects";
import { addMember } from "./members";
import { hasServerAdmin, insertUser, type Orm, setPassword, USER_COLUMNS } from "./users";

export type NewLink = typeof accessLinks.$inferInsert;
type Link = typeof accessLinks.$inferSelect;

export type OpenInvitation = Invitation & { project: { id: number; slug: string; name: string } };

function live(kind: LinkKind, secretHash: string): SQL | undefined {
  const { expiresAt } = accessLinks;
  return and(eq(accessLinks.kind, kind), eq(accessLinks.secretHash, secretHash), gt(expiresAt, new Date()));
}

/** Replaces an earlier link for the same purpose and email. Set-up links add up, as each copy prints its own. */
export function insertLink(db: Database, link: NewLink): Promise<string> {
  return db.orm.transaction(async (orm) => {
    if (link.email) {
      const project = link.projectId ? eq(accessLinks.projectId, link.projectId) : isNull(accessLinks.projectId);
      await orm.delete(accessLinks).where(and(project, eq(accessLinks.email, link.email)));
    }
    const [{ id }] = (await orm.insert(accessLinks).values(link).returning()) as [Link];
    return id;
  });
}

export async function findLink(db: Database, kind: LinkKind, secretHash: string): Promise<Link | null> {
  const [link] = await db.orm.select().from(accessLinks).where(live(kind, secretHash));
  return link ?? null;
}

async function takeLink(orm: Orm, kind: LinkKind, secretHash: string): Promise<Link | undefined> {
  return (await orm.delete(accessLinks).where(live(kind, secretHash)).returning())[0];
}

async function selectInvitations(db: Database, where?: SQL): Promise<OpenInvitation[]> {
  const { id, email, role, createdBy, expiresAt } = accessLinks;
  const project = { id: projects.id, slug: projects.slug, name: projects.name };
  const rows = await db.orm
    .select({ id, email, role, createdBy, expiresAt, project })
    .from(accessLinks)
    .innerJoin(projects, eq(projects.id, accessLinks.projectId))
    .where(where)
    .orderBy(asc(email));
  // The table's checks give every link with a project an email and a role.
  return rows as OpenInvitation[];
}

export function listInvitations(db: Database, projectId: number): Promise<OpenInvitation[]> {
  return selectInvitations(db, and(eq(accessLinks.projectId, projectId), gt(accessLinks.expiresAt, new Date())));
}

export async function findInvitation(db: Database, secretHash: string): Promise<OpenInvitation | null> {
  return (await selectInvitations(db, live("invitation", secretHash)))[0] ?? null;
}

/** The email it was for, or null if the project has no such invitation. */
export async function deleteInvitation(db: Database, projectId: number, id: string): Promise<string | null> {
  const invitation = and(eq(accessLinks.projectId, projectId), eq(accessLinks.id, id));
  return (await db.orm.delete(accessLinks).where(invitation).returning())[0]?.email ?? null;
}

// Each of these gives null when its link has been used, withdrawn or has expired.

export function createFirstAdmin(
  db: Database,
  secretHash: string,
  person: Pick<User, "name" | "email">,
  passwordHash: string,
): Promise<User | null> {
  return db.orm.transaction(async (orm) => {
    await orm.execute(sql`select pg_advisory_xact_lock(${LOCKS.firstAdmin})`);
    if ((await hasServerAdmin(orm)) || !(await takeLink(orm, "setup", secretHash))) return null;
    await orm.delete(accessLinks).where(eq(accessLinks.kind, "setup"));
    return insertUser(orm, { ...person, serverAdmin: true }, passwordHash);
  });
}

/** For the invited email's own account, or for a new one. */
export function acceptInvitation(
  db: Database,
  secretHash: string,
  invitee: User | { name: string; passwordHash: string },
): Promise<User | null> {
  return db.orm.transaction(async (orm) => {
    const { email, projectId, role } = (await takeLink(orm, "invitation", secretHash)) ?? {};
    if (!email || !projectId || !role) return null;
    const user =
      "id" in invitee
        ? invitee
        : await insertUser(orm, { name: invitee.name, email, serverAdmin: false }, invitee.passwordHash);
    if (user?.email !== email) return null;
    await addMember(orm, projectId, user.id, role);
    return user;
  });
}

export function resetPassword(db: Database, secretHash: string, passwordHash: string): Promise<User | null> {
  return db.orm.transaction(async (orm) => {
    const { email } = (await takeLink(orm, "reset", secretHash)) ?? {};
    const [user] = email ? await orm.select(USER_COLUMNS).from(users).where(eq(users.email, email)) : [];
    if (user) await setPassword(orm, user.id, passwordHash);
    return user ?? null;
  });
}
