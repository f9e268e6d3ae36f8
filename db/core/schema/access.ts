import { sql } from "drizzle-orm";
import { bigint, integer, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { ROLES } from "@/lib/access/roles";
import { ACTOR_KINDS, CREDENTIAL_KINDS, LINK_KINDS } from "@/lib/access/types";

const TIME = { withTimezone: true };
const RANDOM_ID = sql`gen_random_uuid()::text`;

export const memberships = pgTable("memberships", {
  projectId: integer().notNull(),
  userId: text().notNull(),
  role: text({ enum: ROLES }).notNull(),
  createdAt: timestamp(TIME).notNull().defaultNow(),
});

export const accessLinks = pgTable("access_links", {
  id: text().primaryKey().default(RANDOM_ID),
  kind: text({ enum: LINK_KINDS }).notNull(),
  secretHash: text().notNull(),
  email: text(),
  projectId: integer(),
  role: text({ enum: ROLES }),
  creatorId: text(),
  createdBy: text().notNull(),
  createdAt: timestamp(TIME).notNull().defaultNow(),
  expiresAt: timestamp(TIME).notNull(),
});

export const credentials = pgTable("credentials", {
  id: text().primaryKey().default(RANDOM_ID),
  projectId: integer().notNull(),
  kind: text({ enum: CREDENTIAL_KINDS }).notNull(),
  name: text().notNull(),
  role: text({ enum: ROLES }),
  secretHash: text().notNull(),
  prefix: text().notNull(),
  createdBy: text().notNull(),
  createdAt: timestamp(TIME).notNull().defaultNow(),
  lastUsedAt: timestamp(TIME),
  revokedAt: timestamp(TIME),
  expiresAt: timestamp(TIME),
});

export const signInAttempts = pgTable("sign_in_attempts", {
  key: text().primaryKey(),
  attempts: integer().notNull(),
  expiresAt: timestamp(TIME).notNull(),
});

export const auditEvents = pgTable("audit_events", {
  id: bigint({ mode: "number" }).primaryKey().generatedByDefaultAsIdentity(),
  projectId: integer(),
  projectSlug: text(),
  time: timestamp(TIME).notNull().defaultNow(),
  actorKind: text({ enum: ACTOR_KINDS }).notNull(),
  actor: text().notNull(),
  address: text(),
  action: text().notNull(),
  subject: text(),
  request: text(),
  fields: text().array().notNull().default([]),
});
