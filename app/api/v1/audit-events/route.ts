import { listAuditEvents } from "@/db/access/audit";
import { auditPageJson, auditPageSchema, auditQuery } from "@/server/api/access-json";
import { apiRoute } from "@/server/api/route";

export const GET = apiRoute(
  {
    summary: "List the project's audit log, newest first",
    role: "admin",
    query: auditQuery,
    response: auditPageSchema,
  },
  async ({ scope: { db, project }, query }) => auditPageJson(await listAuditEvents(db, project.id, query)),
);
