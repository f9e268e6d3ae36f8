// A session of 5,000 traces in a new project, opened before Postgres has statistics on either.
import { randomBytes } from "node:crypto";
import { timed } from "../scale/reads";
import { figure, heading } from "../scale/report";
import { SpanTemplate } from "../scale/span-template";
import { withTarget } from "../scale/target";
import { encodeRequest } from "../scale/traffic";
import { settle } from "../scale/writes";

const [TRACES, OTHER_TRACES, TRACES_PER_BATCH] = [5000, 20_000, 250];

const CALL = new SpanTemplate("chat", {
  "gen_ai.operation.name": "chat",
  "gen_ai.request.model": "gpt-4o",
  "gen_ai.response.finish_reasons": ["stop"],
});

async function send(url: string, project: string, traces: number, session?: string): Promise<void> {
  const root = new SpanTemplate("turn", session ? { "session.id": session } : {}, { root: true });
  const headers = { "content-type": "application/x-protobuf", "x-lastword-project": project };
  for (let left = traces; left > 0; left -= TRACES_PER_BATCH) {
    const spans = Array.from({ length: Math.min(left, TRACES_PER_BATCH) }, (_, nth) => {
      const rootId = randomBytes(8);
      const shared = { traceId: randomBytes(16), startMs: Date.now() - 1000 - (left - nth) * 100, durationMs: 90 };
      return [
        CALL.fill({ ...shared, spanId: randomBytes(8), parentSpanId: rootId }),
        root.fill({ ...shared, spanId: rootId }),
      ];
    });
    const body = Buffer.from(encodeRequest(0, Date.now(), spans.flat()));
    const response = await fetch(`${url}/v1/traces`, { method: "POST", headers, body });
    await response.arrayBuffer();
    if (!response.ok) throw new Error(`Ingest answered ${response.status}`);
  }
}

await withTarget(async (target) => {
  heading("A new session of 5,000 traces");
  await send(target.url, "default", OTHER_TRACES);
  await send(target.url, "default", 1, "short");
  await settle(target);
  await target.db.writer`alter system set autovacuum = off`;
  await target.db.writer`select pg_reload_conf()`;
  // Loads the pages' code.
  for (const page of ["sessions", "traces"]) await timed(target, `/${page}?session=short`);

  await send(target.url, "new", TRACES, "long");
  for (const [name, page] of Object.entries({ "Its page": "sessions", "The list of its traces": "traces" })) {
    const before = target.processorSeconds();
    const { ms, body } = await timed(target, `/${page}?project=new&session=long`);
    const after = target.processorSeconds();
    if (!body.includes("5,000")) throw new Error(`/${page} does not count every trace`);
    figure(`${name}, ms (goal: under 1,000)`, ms);
    figure("  processor time, ms", (after.app + after.postgres - before.app - before.postgres) * 1000);
  }
});
