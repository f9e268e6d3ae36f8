import { sql } from "drizzle-orm";
import { bigint, boolean, integer, jsonb, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import type { ToolLink } from "@/lib/model/link-templates";
import type { OwnDimension } from "@/lib/model/own-dimensions";
import type { RejectionReason } from "@/lib/otlp/errors";

export const projects = pgTable("projects", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  slug: text().notNull().unique(),
  name: text().notNull(),
  captureContent: boolean().notNull().default(false),
  keptAttributes: text().array().notNull().default([]),
  keptSince: jsonb().$type<Record<string, number>>().notNull().default({}),
  dimensions: jsonb().$type<OwnDimension[]>().notNull().default([]),
  dimensionsVersion: integer().notNull().default(0),
  retentionDays: integer(),
  purgedBefore: timestamp({ withTimezone: true }),
  holdsOnlyImports: boolean().notNull().default(false),
  linkTemplates: jsonb().$type<ToolLink[]>().notNull().default([]),
  hashKey: text().notNull().default(sql`gen_random_uuid()::text`),
  createdAt: timestamp({ withTimezone: true }).notNull().defaultNow(),
});

export const rejections = pgTable("rejections", {
  projectId: integer().notNull(),
  hour: timestamp({ withTimezone: true }).notNull(),
  reason: text().$type<RejectionReason>().notNull(),
  records: bigint({ mode: "number" }).notNull(),
  lastSeen: timestamp({ withTimezone: true }).notNull(),
});
