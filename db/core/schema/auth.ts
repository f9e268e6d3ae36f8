import { boolean, pgTable, text, timestamp } from "drizzle-orm/pg-core";

const TIME = { withTimezone: true };
const stamps = { createdAt: timestamp(TIME).notNull().defaultNow(), updatedAt: timestamp(TIME).notNull().defaultNow() };

export const users = pgTable("auth_users", {
  id: text().primaryKey(),
  name: text().notNull(),
  email: text().notNull(),
  emailVerified: boolean().notNull().default(false),
  image: text(),
  serverAdmin: boolean().notNull().default(false),
  ...stamps,
});

export const sessions = pgTable("auth_sessions", {
  id: text().primaryKey(),
  userId: text().notNull(),
  token: text().notNull(),
  ipAddress: text(),
  userAgent: text(),
  expiresAt: timestamp(TIME).notNull(),
  ...stamps,
});

export const signInMethods = pgTable("auth_accounts", {
  id: text().primaryKey(),
  userId: text().notNull(),
  providerId: text().notNull(),
  accountId: text().notNull(),
  password: text(),
  accessToken: text(),
  refreshToken: text(),
  idToken: text(),
  accessTokenExpiresAt: timestamp(TIME),
  refreshTokenExpiresAt: timestamp(TIME),
  scope: text(),
  ...stamps,
});

export const verifications = pgTable("auth_verifications", {
  id: text().primaryKey(),
  identifier: text().notNull(),
  value: text().notNull(),
  expiresAt: timestamp(TIME).notNull(),
  ...stamps,
});

/** The values of `providerId`. */
export const PASSWORD_PROVIDER = "credential";
export const OIDC_PROVIDER = "oidc";
