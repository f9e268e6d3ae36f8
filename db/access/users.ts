import { randomUUID } from "node:crypto";
import { and, asc, eq, exists, ne, or, type SQL } from "drizzle-orm";
import type { Account, User } from "@/lib/access/types";
import type { Database } from "../core/connect";
import { accessLinks } from "../core/schema/access";
import { OIDC_PROVIDER, PASSWORD_PROVIDER, sessions, signInMethods, users } from "../core/schema/auth";

/** The pool or an open transaction. */
export type Orm = Pick<Database["orm"], "select" | "insert" | "update" | "delete">;

export const USER_COLUMNS = { id: users.id, name: users.name, email: users.email, serverAdmin: users.serverAdmin };

function selectAccounts({ orm }: Database, where?: SQL): Promise<Account[]> {
  const has = (provider: string): SQL<boolean> =>
    exists(
      orm
        .select({ id: signInMethods.id })
        .from(signInMethods)
        .where(and(eq(signInMethods.userId, users.id), eq(signInMethods.providerId, provider))),
    ).mapWith(Boolean);
  return orm
    .select({
      ...USER_COLUMNS,
      createdAt: users.createdAt,
      hasPassword: has(PASSWORD_PROVIDER),
      hasSso: has(OIDC_PROVIDER),
    })
    .from(users)
    .where(where)
    .orderBy(asc(users.email));
}

export function listAccounts(db: Database): Promise<Account[]> {
  return selectAccounts(db);
}

export async function findAccount(db: Database, by: { id: string } | { email: string }): Promise<Account | null> {
  const [account] = await selectAccounts(db, "id" in by ? eq(users.id, by.id) : eq(users.email, by.email));
  return account ?? null;
}

export async function hasServerAdmin(orm: Orm): Promise<boolean> {
  return (await orm.select({ id: users.id }).from(users).where(eq(users.serverAdmin, true)).limit(1)).length > 0;
}

export async function hasAccounts(db: Database): Promise<boolean> {
  return (await db.orm.select({ id: users.id }).from(users).limit(1)).length > 0;
}

/** Null when the email has an account. */
export async function insertUser(orm: Orm, user: Omit<User, "id">, passwordHash: string): Promise<User | null> {
  const [created] = await orm
    .insert(users)
    .values({ id: randomUUID(), ...user })
    .onConflictDoNothing()
    .returning(USER_COLUMNS);
  if (created) await setPassword(orm, created.id, passwordHash);
  return created ?? null;
}

/** Also ends every session, since one of them may be why the password changes. */
export async function setPassword(orm: Orm, userId: string, password: string): Promise<void> {
  await orm
    .insert(signInMethods)
    .values({ id: randomUUID(), userId, providerId: PASSWORD_PROVIDER, accountId: userId, password })
    .onConflictDoUpdate({
      target: [signInMethods.providerId, signInMethods.accountId],
      set: { password, updatedAt: new Date() },
    });
  await orm.delete(sessions).where(eq(sessions.userId, userId));
}

/** For when the password has changed: an older link would let its holder take the account back. */
export async function deleteResetLinks(db: Database, email: string): Promise<void> {
  await db.orm.delete(accessLinks).where(and(eq(accessLinks.kind, "reset"), eq(accessLinks.email, email)));
}

export async function renameUser(db: Database, id: string, name: string): Promise<void> {
  await db.orm.update(users).set({ name, updatedAt: new Date() }).where(eq(users.id, id));
}

export async function endOtherSessions(db: Database, userId: string, keptSessionId: string): Promise<number> {
  const others = and(eq(sessions.userId, userId), ne(sessions.id, keptSessionId));
  return (await db.orm.delete(sessions).where(others).returning({ id: sessions.id })).length;
}

/** Locks the admins, so that two of them cannot each remove the other. */
async function isLastAdmin(transaction: Orm, id: string): Promise<boolean> {
  const admins = await transaction
    .select({ id: users.id })
    .from(users)
    .where(eq(users.serverAdmin, true))
    .orderBy(asc(users.id))
    .for("update");
  return admins.length === 1 && admins[0]?.id === id;
}

export type UserChange = User | "last_admin" | null;

export function setServerAdmin(db: Database, id: string, serverAdmin: boolean): Promise<UserChange> {
  return db.orm.transaction(async (orm) => {
    if (!serverAdmin && (await isLastAdmin(orm, id))) return "last_admin";
    const [user] = await orm.update(users).set({ serverAdmin }).where(eq(users.id, id)).returning(USER_COLUMNS);
    if (!serverAdmin) await orm.delete(accessLinks).where(eq(accessLinks.creatorId, id));
    return user ?? null;
  });
}

export function deleteUser(db: Database, id: string): Promise<UserChange> {
  return db.orm.transaction(async (orm) => {
    if (await isLastAdmin(orm, id)) return "last_admin";
    const [user] = await orm.delete(users).where(eq(users.id, id)).returning(USER_COLUMNS);
    if (user) await orm.delete(accessLinks).where(or(eq(accessLinks.creatorId, id), eq(accessLinks.email, user.email)));
    return user ?? null;
  });
}
