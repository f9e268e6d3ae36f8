// The issues list, an issue's page and an export, over a week of traffic with thousands of issues.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { DAY_MS } from "@/lib/base/time";
import { Random } from "@/lib/demo/random";
import { ISSUE_CAUSES } from "@/lib/issues/group";
import { ERROR_KINDS } from "@/lib/outcome/names";
import { call, otlpJson, type TestSpan } from "@/testing/spans";
import { timed, timeEach } from "./scale/reads";
import { figure, heading, spread } from "./scale/report";
import { startTarget } from "./scale/target";
import { ingest, settle } from "./scale/writes";

const { values } = parseArgs({ options: { spans: { type: "string", default: "10000000" } } });
const spans = Number(values.spans);
const target = await startTarget();
const random = new Random("issues");
const KINDS = ERROR_KINDS.filter((kind) => ISSUE_CAUSES.includes(kind));

async function send(batch: TestSpan[]): Promise<void> {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: otlpJson(batch) };
  const response = await fetch(`${target.url}/v1/traces`, request);
  if (!response.ok) throw new Error(`Ingest answered ${response.status}.`);
}

/** One of 3,000 kinds of failure, to add to the few that the common traffic has. */
function failure(operation = `POST /api/operation-${Math.floor(random.fraction() * 200)}`): TestSpan {
  return call({
    name: operation,
    failed: true,
    start: Date.now() - random.fraction() * 7 * DAY_MS,
    attributes: {
      "lastword.error_kind": KINDS[Math.floor(random.fraction() * KINDS.length)],
      "user.id": `user-${random.fraction()}`,
    },
  });
}

const listed = async (query: string) => JSON.parse((await timed(target, `/api/v1/issues?${query}`)).body);

try {
  await ingest(target, { spans, overMs: 7 * DAY_MS });
  for (let sent = 0; sent < Math.max(10_000, spans / 200); sent += 500)
    await send(Array.from({ length: 500 }, () => failure()));
  await settle(target);
  await sleep(2000);
  const { issues, total } = await listed("range=7d&limit=20");
  heading(`${total.toLocaleString("en-US")} issues in ${spans.toLocaleString("en-US")} spans`);

  const queries = [
    "",
    "sort=last_seen",
    "cursor=500",
    "service=service-3",
    "cause=rate_limit",
    "model=model-4",
    "impact=final",
  ];
  const views = ["1h", "24h", "7d"].flatMap((range) => queries.map((query) => `range=${range}&${query}`));
  for (const path of ["/issues", "/api/v1/issues"]) {
    const paths = views.map((view) => `${path}?${view}`);
    await timeEach(target, paths.slice(0, 3));
    spread(path, await timeEach(target, [...paths, ...paths]));
  }
  spread(
    "An issue's page, with what changed",
    await timeEach(
      target,
      issues.map(({ id }) => `/issues/${id}`),
    ),
  );

  const delays: number[] = [];
  for (let round = 0; round < 10; round++) {
    await send([failure(`new-${round}`)]);
    const sent = performance.now();
    while ((await listed(`operation=new-${round}`)).total === 0) await sleep(50);
    delays.push(performance.now() - sent);
  }
  figure("From a backdated span to its issue, slowest of 10, ms", Math.max(...delays));

  for (const rows of ["traces", "calls"]) {
    heading(`Export of all ${rows}`);
    const [began, memory] = [performance.now(), [target.residentMegabytes()]];
    const sampler = setInterval(() => memory.push(target.residentMegabytes()), 500);
    let lines = -1;
    for await (const chunk of (await fetch(`${target.url}/api/v1/traces/export?range=8d&rows=${rows}`)).body) {
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) lines++;
    }
    clearInterval(sampler);
    figure("Rows", lines);
    figure("Rows a second", (1000 * lines) / (performance.now() - began));
    figure(
      "Memory of the app before, and at its peak, MB",
      [memory[0], Math.max(...memory)].map(Math.round).join(", "),
    );
  }
} finally {
  await target.stop();
}
