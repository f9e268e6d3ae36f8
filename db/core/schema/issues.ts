import { bigint, boolean, integer, jsonb, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import type { IssueEvent, Triage } from "@/lib/issues/types";
import type { CauseKey } from "@/lib/outcome/names";

export const issues = pgTable("issues", {
  projectId: integer().notNull(),
  id: text().notNull(),
  cause: text().$type<CauseKey>().notNull(),
  service: text().notNull(),
  environment: text().notNull(),
  operation: text().notNull(),
  firstSeen: timestamp({ withTimezone: true }),
  lastSeen: timestamp({ withTimezone: true }),
  hasSteps: boolean().notNull(),
  triage: jsonb().$type<Triage>().notNull(),
  version: integer().notNull(),
  news: text().$type<IssueEvent>(),
  owner: text(),
  ticketUrl: text(),
  note: text(),
  uncheckedSince: timestamp({ withTimezone: true }),
  renamedAt: timestamp({ withTimezone: true }),
  formerIds: text().array().notNull(),
});

export const issueActivity = pgTable("issue_activity", {
  id: bigint({ mode: "number" }).primaryKey().generatedByDefaultAsIdentity(),
  projectId: integer().notNull(),
  issueId: text().notNull(),
  time: timestamp({ withTimezone: true }).notNull(),
  actor: text(),
  undo: boolean().notNull(),
  previous: jsonb().$type<Triage>().notNull(),
  triage: jsonb().$type<Triage>().notNull(),
});
