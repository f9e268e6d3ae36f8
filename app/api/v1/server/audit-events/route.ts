import { listAuditEvents } from "@/db/access/audit";
import { auditPageJson, auditPageSchema, auditQuery } from "@/server/api/access-json";
import { serverRoute } from "@/server/api/route";
import { getRuntime } from "@/server/runtime/runtime";

export const GET = serverRoute(
  {
    summary: "List the server's audit log: sign-ins, accounts and deleted projects",
    role: "server_admin",
    query: auditQuery,
    response: auditPageSchema,
  },
  async ({ query }) => auditPageJson(await listAuditEvents(getRuntime().db, null, query)),
);
