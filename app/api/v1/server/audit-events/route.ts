import { listAuditEvents } from "@/db/access/audit";
import { auditPageJson, auditPageSchema, auditQuery } from "@/lib/server/api/access-json";
import { serverRoute } from "@/lib/server/api/route";
import { getRuntime } from "@/lib/server/runtime";

export const GET = serverRoute(
  {
    summary: "List the server's audit log: sign-ins, accounts and deleted projects",
    role: "server_admin",
    query: auditQuery,
    response: auditPageSchema,
  },
  async ({ query }) => auditPageJson(await listAuditEvents(getRuntime().db, null, query)),
);
