import { boolean, integer, pgTable } from "drizzle-orm/pg-core";

export const serverSettings = pgTable("server_settings", {
  onlyRow: boolean().primaryKey().default(true),
  retentionDays: integer(),
  demoProjectId: integer(),
});
