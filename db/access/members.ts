import { and, asc, eq, isNotNull, or, type SQL } from "drizzle-orm";
import type { Role } from "@/lib/access/roles";
import type { Member } from "@/lib/access/types";
import type { Database } from "../core/connect";
import { accessLinks, memberships } from "../core/schema/access";
import { users } from "../core/schema/auth";
import { type Orm, USER_COLUMNS } from "./users";

function membership(projectId: number, userId: string): SQL | undefined {
  return and(eq(memberships.projectId, projectId), eq(memberships.userId, userId));
}

/** By project id. */
export async function rolesOfUser(db: Database, userId: string): Promise<Map<number, Role>> {
  const rows = await db.orm.select().from(memberships).where(eq(memberships.userId, userId));
  return new Map(rows.map(({ projectId, role }) => [projectId, role]));
}

/** Everyone who can open the project, server admins included. */
export async function listMembers(db: Database, projectId: number): Promise<Member[]> {
  const rows = await db.orm
    .select({ ...USER_COLUMNS, role: memberships.role })
    .from(users)
    .leftJoin(memberships, and(eq(memberships.userId, users.id), eq(memberships.projectId, projectId)))
    .where(or(eq(users.serverAdmin, true), isNotNull(memberships.role)))
    .orderBy(asc(users.email));
  return rows.map(({ role, ...user }) => ({ ...user, role: user.serverAdmin || !role ? "admin" : role }));
}

export async function addMember(orm: Orm, projectId: number, userId: string, role: Role): Promise<void> {
  await orm
    .insert(memberships)
    .values({ projectId, userId, role })
    .onConflictDoUpdate({ target: [memberships.projectId, memberships.userId], set: { role } });
}

/** Null removes the member. Whoever stops being an admin loses their open invitations, which could let them back in. */
export function setMemberRole(db: Database, projectId: number, userId: string, role: Role | null): Promise<void> {
  return db.orm.transaction(async (orm) => {
    if (role) await orm.update(memberships).set({ role }).where(membership(projectId, userId));
    else await orm.delete(memberships).where(membership(projectId, userId));
    if (role === "admin") return;
    await orm.delete(accessLinks).where(and(eq(accessLinks.projectId, projectId), eq(accessLinks.creatorId, userId)));
  });
}
