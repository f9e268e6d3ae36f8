import { listAuditEvents } from "@/db/access/audit";
import { auditPageJson, auditPageSchema, auditQuery } from "../api/access-json";
import { getRuntime } from "../runtime/runtime";
import { type Operation, projectOperation, serverOperation } from "./operation";

export const auditEventOperations: Operation[] = [
  projectOperation(
    "GET /audit-events",
    {
      summary: "List the project's audit log, newest first",
      role: "admin",
      query: auditQuery,
      response: auditPageSchema,
    },
    async ({ scope: { db, project }, query }) => auditPageJson(await listAuditEvents(db, project.id, query)),
  ),
  serverOperation(
    "GET /server/audit-events",
    {
      summary: "List the server's audit log: sign-ins, accounts and deleted projects",
      role: "server_admin",
      query: auditQuery,
      response: auditPageSchema,
    },
    async ({ query }) => auditPageJson(await listAuditEvents(getRuntime().db, null, query)),
  ),
];
