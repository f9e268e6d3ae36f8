import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { restoreBackup } from "@/db/backup/restore-backup";
import { migrate } from "@/db/core/migrate";
import { findDemoProject } from "@/db/projects/demo-project";
import { unsealChannel } from "@/server/alerts/channel-secrets";
import { rest } from "@/server/api/rest";
import { createAuth } from "@/server/auth/auth";
import { createIngest } from "@/server/ingest/ingest";
import { ingestJobs } from "@/server/ingest/jobs";
import { issueJobs } from "@/server/issues/jobs";
import { adoptRetention } from "@/server/projects/retention";
import { createLog } from "@/server/runtime/log";
import { type Runtime, setRuntime } from "@/server/runtime/runtime";
import { readSettings } from "@/server/runtime/settings";
import { createEmptyDatabase } from "../database";
import { acceptJson } from "../ingest";
import { loadReleaseDatabase, MIGRATIONS, readReleaseBackup } from "./database";
import { FACTS, readFixture } from "./fixture";

const REPLIES = readFixture("replies.json");

// What a user stored, by route. All else in a reply is worked out, and may be corrected.
const TRACE = "trace_id start_time duration_ms span_count call_count input_tokens output_tokens chips marks";
const SPAN =
  "span_id parent_span_id name start_time duration_ms is_call model chips marks cause outcome attributes resource content user session";
const INCIDENT = "id title state severity cause metric filter threshold opened_at resolved_at";
const RULE =
  "id name metric direction threshold window_minutes min_calls for_minutes resolve_after_seconds delay_seconds repeat_minutes severity group_by filter enabled channel_ids";
const CREDENTIAL = "id name role prefix created_by created_at revoked_at";
const STORED = {
  projects: "slug name retention_days capture_content kept_attributes created_at",
  accounts: "id name email server_admin has_password",
  members: "id email role",
  invitations: "id email role expires_at",
  "ingest-keys": CREDENTIAL,
  "api-tokens": CREDENTIAL,
  views: "id name query",
  channels: "id type name enabled target settings health",
  "alert-rules": RULE,
  silences: "id rule_id reason author ends_at",
  deliveries: "id channel_id incident_id type state attempts",
  incidents: INCIDENT,
  issues: "cause service environment state release first_seen last_seen calls",
  "audit-events": "id time actor action subject",
  "server/audit-events": "id time actor action subject",
  traces: TRACE,
};

function pick(item, fields) {
  return Object.fromEntries(fields.split(" ").map((field) => [field, item[field]]));
}

/** Each value's place and type, as in ".traces[].chips[] string". Null fits any type, so it gives only its place. */
function shapeOf(value, place = "") {
  if (value === null) return [place];
  if (typeof value !== "object") return [place, `${place} ${typeof value}`];
  const inside = Object.entries(value).flatMap(([key, one]) =>
    shapeOf(one, Array.isArray(value) ? `${place}[]` : `${place}.${key}`),
  );
  return [place, ...inside];
}

// The clock is set back to when the fixture was made, so that it never ages out of a range or a retention.
beforeAll(() => vi.useFakeTimers({ toFake: ["Date"], now: new Date(FACTS.made_at), shouldAdvanceTime: true }));
afterAll(() => vi.useRealTimers());

test("the release's migrations are as they were", async () => {
  const names = ["0001_traces", "0002_issues", "0003_alerts", "0004_team", "0005_operations"];
  const texts = await Promise.all(names.map((name) => readFile(path.join(MIGRATIONS, `${name}.sql`), "utf8")));
  expect(createHash("sha256").update(texts.join("").replaceAll("\r", "")).digest("hex")).toBe(
    "99f992cc26bf442fddaacdbccc29d7c537e8d3129b652d4d6159a60627b6ff8b",
  );
});

describe.each([
  [
    "a backup of the release, restored",
    (db) => restoreBackup(db, readReleaseBackup(), { migrationsFolder: MIGRATIONS }),
  ],
  ["a database of the release, migrated in place", (db) => loadReleaseDatabase(db).then(() => migrate(db, MIGRATIONS))],
])("%s", (way, upgrade) => {
  /** A restore ends one-time links. */
  const isEnded = (address) => way.endsWith("restored") && address.startsWith("invitations");
  let runtime: Runtime;
  let admin: Record<string, string>;

  async function signIn(email) {
    const cookies = await runtime.auth.signIn(email, FACTS.password, new Headers());
    return { cookie: cookies.map((cookie) => cookie.split(";")[0]).join("; ") };
  }

  async function request(method, address, headers, body) {
    const url = new URL(`/api/v1/${address}`, runtime.settings.publicUrl);
    const init = { method, headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(body) };
    return rest(new Request(url, init));
  }

  async function get(address, headers = admin) {
    const response = await request("GET", address, headers);
    const reply = await response.json();
    expect(response.status, `${address}: ${reply.detail}`).toBe(200);
    return reply;
  }

  async function runJobs() {
    for (const job of [...ingestJobs(runtime), ...issueJobs(runtime)]) await job.run(new Date());
  }

  // A first start with no RETENTION_DAYS.
  beforeAll(async () => {
    const [db, log] = [await createEmptyDatabase(), createLog("error")];
    await upgrade(db);
    const settings = readSettings({ PUBLIC_URL: "http://lastword.test", SECRET_KEY: FACTS.secret_key });
    runtime = { db, log, settings, ingest: createIngest({ db, log, requireKey: true }) };
    runtime.auth = await createAuth(runtime);
    setRuntime(runtime);
    await adoptRetention(runtime);
    await runJobs();
    admin = await signIn("admin@example.com");
  });

  test("answers with every field that the release did, of the same type", async () => {
    for (const [address, then] of Object.entries(REPLIES).filter(([address]) => !isEnded(address))) {
      const now = new Set(shapeOf(await get(address)));
      expect(
        [...new Set(shapeOf(then))].filter((field) => !now.has(field)),
        address,
      ).toEqual([]);
    }
  });

  test.each(Object.entries(STORED))("keeps its %s", async (route, fields) => {
    const addresses = Object.keys(REPLIES).filter((address) => address.split("?")[0] === route);
    expect(addresses).not.toEqual([]);
    for (const address of addresses) {
      const [key, stored] = Object.entries(REPLIES[address]).find(([, value]) => Array.isArray(value));
      const then = isEnded(address) ? [] : stored;
      const now = (await get(address))[key];
      expect(stored, address).not.toEqual([]);
      for (const item of then)
        expect(
          now.map((one) => pick(one, fields)),
          address,
        ).toContainEqual(pick(item, fields));
      // Only the audit log grows, by the sign-in and the restore.
      if (key !== "events") expect(now, address).toHaveLength(then.length);
    }
  });

  test("keeps every span, with its outcome, attributes and content", async () => {
    for (const [address, then] of Object.entries(REPLIES).filter(([address]) => address.startsWith("traces/"))) {
      const facts = (trace) => ({ ...pick(trace, TRACE), spans: trace.spans.map((span) => pick(span, SPAN)) });
      expect(facts(await get(address)), address).toEqual(facts(then));
    }
  });

  test("keeps each incident's alerts and timeline", async () => {
    for (const { id } of REPLIES.incidents.incidents) {
      const [then, now] = [REPLIES[`incidents/${id}`], await get(`incidents/${id}`)];
      expect(now.timeline).toEqual(then.timeline);
      expect(now.alerts).toMatchObject(then.alerts.map((alert) => pick(alert, "id rule_id fired_at resolved_at")));
      // They were counted by the start, so their links must still go by it.
      const measured = now.alerts.flatMap(({ at_firing, last_breach, latest }) => [at_firing, last_breach, latest]);
      for (const one of [...measured, now.figures.total])
        expect(one).toMatchObject({ at: "start", known: null, evidence_calls: one.calls });
    }
  });

  test("counts as before, and finds each outcome's trace", async () => {
    const { calls, counts, trace_counts } = REPLIES[`metrics?${FACTS.range}`];
    expect(await get(`metrics?${FACTS.range}`)).toMatchObject({ calls, counts, trace_counts });
    for (const outcome of Object.keys(counts)) {
      const found = (await get(`traces?${FACTS.range}&outcome=${outcome}`)).traces.map(({ trace_id }) => trace_id);
      expect(found, outcome).toContain(FACTS.traces[outcome]);
      expect(found, outcome).toHaveLength(trace_counts[outcome]);
    }
  });

  test("gives each stored run the ending that its facts prove", async () => {
    const endings = {
      ok: "answered",
      truncated: "truncated",
      blocked: "blocked",
      refusal: "refusal",
      empty_response: "empty_response",
      stream_cut: "stream_cut",
      failed: "failed",
      cancelled: "cancelled",
      likely_truncated: "unknown",
      not_reported: "unknown",
      tool_call_dropped: "ended_on_tool",
    };
    for (const [name, ending] of Object.entries(endings)) {
      const found = (await get(`traces?${FACTS.range}&ending=${ending}`)).traces.map(({ trace_id }) => trace_id);
      expect(found, name).toContain(FACTS.traces[name]);
    }
  });

  test("keeps everything until a retention is chosen, and knows that its demo is the user's own", async () => {
    const days = (await get("projects")).projects.map((project) => project.effective_retention_days);
    expect(days).toEqual([0, 20_000, 0]);
    expect(await findDemoProject(runtime.db)).toBeNull();
  });

  test("its passwords, tokens, keys and channel secrets work as they did", async () => {
    await get("views", { authorization: `Bearer ${FACTS.api_token}` });
    const viewer = await signIn("viewer@example.com");
    await get("views", viewer);
    expect((await request("GET", "ingest-keys", viewer)).status).toBe(403);
    await expect(runtime.ingest.keys.project(`Bearer ${FACTS.revoked_key}`)).rejects.toThrow(/revoked/);
    const [webhook] = await runtime.db.reader`select sealed from channels where type = 'webhook'`;
    expect(unsealChannel(runtime.settings, webhook).secret).toBe(FACTS.webhook_secret);
  });

  test("spans that are sent again count once, and new rows get new ids", async () => {
    const project = await runtime.ingest.keys.project(`Bearer ${FACTS.ingest_key}`);
    const result = await acceptJson(runtime.ingest, project, "traces", readFixture("request.json"));
    expect(result.rejected).toBe(0);
    await runJobs();
    const { calls, counts } = REPLIES[`metrics?${FACTS.range}`];
    expect(await get(`metrics?${FACTS.range}`)).toMatchObject({ calls, counts });
    expect((await request("POST", "views", admin, { name: "New", query: "outcome=ok" })).status).toBe(201);
    expect((await request("POST", "projects", admin, { slug: "new" })).status).toBe(201);
  });
});
