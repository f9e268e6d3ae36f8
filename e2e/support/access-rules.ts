import { expect } from "@playwright/test";
import { call, span } from "@/testing/spans";
import type { Client } from "./team";

export const LEVELS = ["anyone", "signed_in", "viewer", "member", "admin", "server_admin"] as const;
export type Level = (typeof LEVELS)[number];

/** Every exception to "a read needs a viewer, and a write a member". An entry without a method holds for all of them. */
export const EXCEPTIONS: Record<Level, string[]> = {
  anyone: [
    "/sign-in",
    "/setup",
    "/invitation",
    "/reset-password",
    "GET /api/health",
    "POST /api/auth/sign-in",
    "POST /api/auth/setup",
    "POST /api/auth/join",
    "POST /api/auth/reset-password",
    "POST /api/auth/sso",
    "GET /api/auth/callback/oidc",
  ],
  signed_in: [
    "/account",
    "/signed-in",
    "POST /api/auth/accept",
    "POST /api/auth/connect-sso",
    "DELETE /api/auth/other-sessions",
    "PUT /api/auth/password",
    "PATCH /api/auth/profile",
    "POST /api/auth/sign-out",
    "POST /api/mcp",
    "GET /api/v1/openapi.json",
    "GET /api/v1/projects",
  ],
  viewer: ["POST /api/ui/export-snapshots"],
  member: ["/alerts/rules/new", "/incidents/new"],
  admin: [
    "/settings/audit",
    "/settings/data",
    "/settings/keys",
    "/settings/members",
    "/settings/tokens",
    "/api/ui/import",
    "/api/ui/project-contents",
    "/api/v1/api-tokens",
    "/api/v1/api-tokens/[id]",
    "/api/v1/audit-events",
    "POST /api/v1/channels",
    "PATCH /api/v1/channels/[id]",
    "DELETE /api/v1/channels/[id]",
    "/api/v1/deletions",
    "/api/v1/deliveries/release",
    "/api/v1/erasure",
    "DELETE /api/v1/incidents/[id]",
    "/api/v1/ingest-keys",
    "/api/v1/ingest-keys/[id]",
    "/api/v1/invitations",
    "/api/v1/invitations/[id]",
    "/api/v1/members",
    "/api/v1/members/[id]",
    "PATCH /api/v1/project",
    "DELETE /api/v1/project",
    "DELETE /api/v1/traces/[trace_id]",
  ],
  server_admin: [
    "/settings/accounts",
    "/api/v1/accounts",
    "/api/v1/accounts/[id]",
    "/api/v1/accounts/[id]/reset-link",
    "/api/v1/demo",
    "/api/v1/disk-use",
    "POST /api/v1/projects",
    "/api/v1/server/audit-events",
    "/api/v1/server/deliveries/release",
  ],
};

/** For writes with a parameter whose body cannot be empty: a bad body would be refused before the id is looked up. */
export const BODIES: Record<string, object> = {
  "POST /api/v1/incidents/[id]/notes": { text: "From outside" },
  "PATCH /api/v1/issues/[id]": { state: "resolved" },
  "PATCH /api/v1/members/[id]": { role: "admin" },
};

/** For routes with a required query parameter. Any other would refuse it as unknown. */
export const QUERIES: Record<string, string> = {
  "GET /api/v1/changes": "outcome=truncated",
  "GET /api/v1/compare": "candidate=v1",
  "GET /api/v1/deletions": "user=user-1",
  "GET /api/v1/traces/new": "since=2026-01-01T00:00:00Z",
  "GET /sessions": "session=session-1",
};

/** Parameters that are not one project's ids, so that every project has an answer for them. */
export const SHARED_PARAMETERS = ["causes"];

/** In every name of the walked project. No answer to an outsider may hold it. */
export const MARKER = "confidential";

async function firstId(admin: Client, path: string, list: string): Promise<string> {
  const first = async () => (await admin.json("GET", `/api/v1/${path}`))[list][0]?.id;
  await expect.poll(first, `the first of the ${list}`).toBeDefined();
  return first();
}

/** Gives the default project one of everything. Each sample is listed under the segment that comes before its parameter. */
export async function createSamples(
  admin: Client,
  sender: Client,
  webhookUrl: string,
): Promise<Record<string, string>> {
  const create = async (path: string, body: object) => (await admin.json("POST", `/api/v1/${path}`, body)).id;
  const attributes = { "session.id": "session-1", "user.id": "user-1" };
  const root = span({ name: MARKER, attributes, resource: { "service.name": MARKER } });
  const calls = Array.from({ length: 5 }, () => call({ parent: root, finish: "length", model: MARKER }));
  expect(await sender.send([root, ...calls])).toBe(200);
  const channel = await create("channels", { type: "webhook", name: MARKER, url: webhookUrl });
  const condition = { metric: "truncated_rate", threshold: 0.2, window_minutes: 60, min_calls: 1, for_minutes: 0 };
  const rule = await create("alert-rules", { name: MARKER, ...condition, channel_ids: [channel] });
  const { members } = await admin.json("GET", "/api/v1/members");
  const member = members.find(({ role }) => role === "viewer").id;
  return {
    traces: root.traceId,
    spans: root.spanId,
    causes: "output_truncated",
    issues: await firstId(admin, "issues", "issues"),
    views: await create("views", { name: MARKER, query: "outcome=truncated" }),
    channels: channel,
    "alert-rules": rule,
    rules: rule,
    incidents: await firstId(admin, "incidents", "incidents"),
    deliveries: await firstId(admin, "deliveries", "deliveries"),
    silences: await create("silences", { rule_id: rule, minutes: 60, reason: MARKER }),
    members: member,
    accounts: member,
    invitations: await create("invitations", { email: `${MARKER}@example.com`, role: "viewer" }),
    "ingest-keys": await create("ingest-keys", { name: MARKER }),
    "api-tokens": await create("api-tokens", { name: MARKER, role: "viewer" }),
  };
}
