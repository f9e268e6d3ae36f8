import { integer, pgTable, text, timestamp } from "drizzle-orm/pg-core";

export const savedViews = pgTable("saved_views", {
  id: integer().primaryKey().generatedByDefaultAsIdentity(),
  projectId: integer().notNull(),
  name: text().notNull(),
  query: text().notNull(),
  createdAt: timestamp({ withTimezone: true }).notNull().defaultNow(),
});
