import { beforeAll, expect, test } from "vitest";
import { migrate } from "@/db/core/migrate";
import { findProject } from "@/db/projects/projects";
import { createEmptyDatabase } from "@/testing/database";
import { MIGRATIONS } from "@/testing/release/database";
import { type Caller, LOCAL_CALLER } from "../auth/caller";
import { createLog } from "../runtime/log";
import { setRuntime } from "../runtime/runtime";
import { readSettings } from "../runtime/settings";
import { OPERATIONS } from ".";

let viewer: Caller;

function run(name, { caller = LOCAL_CALLER, query = "", body = {}, params } = {}) {
  const call = { caller, params, query: new URLSearchParams(query), readBody: async () => body, address: "here" };
  return OPERATIONS.find((operation) => operation.name === name).run(call);
}

beforeAll(async () => {
  const db = await createEmptyDatabase();
  await migrate(db, MIGRATIONS);
  setRuntime({ db, log: createLog("error"), settings: readSettings({}) });
  const { id, slug } = await findProject(db, "default");
  viewer = { kind: "token", name: "Reader", role: "viewer", projectId: id, projectSlug: slug, serverAdmin: false };
});

test("no two operations share a name", () => {
  const names = OPERATIONS.map(({ name }) => name);
  expect(names).toEqual([...new Set(names)]);
});

test("without a request, a change is audited, and a read, a preview or a refusal is not", async () => {
  const body = { name: "Cut off", query: "outcome=truncated" };
  const { id } = await run("post_views", { body });
  await expect(run("post_views", { body })).rejects.toMatchObject({ status: 409 });
  await run("post_alert_rules_preview", { body: { metric: "truncated_rate", threshold: 0.5 } });
  expect(await run("get_views", { caller: viewer })).toMatchObject({ views: [{ id, name: "Cut off" }] });
  await run("delete_views_by_id", { params: { id: String(id) } });
  expect((await run("get_audit_events")).events).toMatchObject([
    { action: "Delete a saved view", subject: "Cut off", request: `DELETE /api/v1/views/${id}`, address: "here" },
    { action: "Save a view", request: "POST /api/v1/views", fields: ["name", "query"] },
  ]);
});

test.each([
  ["post_views", "", { status: 403 }],
  ["get_disk_use", "", { status: 403 }],
  ["get_views", "project=other", { status: 404 }],
  ["get_traces", "modle=x", { key: "modle" }],
  ["get_traces", "limit=0", { issues: [{ path: ["limit"] }] }],
  ["get_traces_by_trace_id", "", { status: 400, errors: [{ field: "trace_id" }] }],
])("without a request, %s?%s is refused to a viewer", async (name, query, refusal) => {
  await expect(run(name, { caller: viewer, query })).rejects.toMatchObject(refusal);
});
