// One fault in 10,000 traces that have 5,000 names.
import { randomUUID } from "node:crypto";
import { syncIssues } from "@/db/counts/sync-issues";
import { call, span } from "@/testing/spans";
import { figure, heading } from "../scale/report";
import { withTarget } from "../scale/target";
import { settle } from "../scale/writes";
import { clientOf, many } from "./names/client";

const UUIDS = Array.from({ length: 5000 }, () => randomUUID());
const ROOTS: Record<string, (id: number) => Parameters<typeof span>[0]> = {
  route: (id) => ({ name: `GET /orders/${id}`, attributes: { "http.route": "/orders/:id" } }),
  number: (id) => ({ name: `GET /orders/${id}` }),
  agent: (id) => ({ attributes: { "gen_ai.agent.name": `clerk-${UUIDS[id]}` } }),
};

await withTarget(async (target) => {
  for (const [kind, rootOf] of Object.entries(ROOTS)) {
    const { send, api, text } = clientOf(target, kind);
    await send(
      many(10_000, (n) => {
        const parent = span(rootOf(n % UUIDS.length));
        return [call({ parent, finish: n % 14 === 0 ? "length" : "stop" }), parent];
      }),
    );
    await settle(target);
    await syncIssues(target.db);
    const { issues } = await api("issues");
    heading(`Named by ${kind}: ${issues[0]?.operation}`);
    figure("Issues (goal: 1)", issues.length);
    const [{ series }] = await target.db.reader`
      select count(*)::int as series from series where project_id = (select id from projects where slug = ${kind})`;
    figure("Series", series);
    figure("The traces page, kB", (await text("/traces")).length / 1000);
  }
});
