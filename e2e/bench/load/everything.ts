// A Collector forwards all of a company's traces, of which one in twenty has a model call.
import { call, span } from "@/testing/spans";
import { figure } from "../scale/report";
import { withTarget } from "../scale/target";
import { settle } from "../scale/writes";
import { clientOf, many } from "./names/client";

await withTarget(async (target) => {
  const { send, api, text } = clientOf(target, "company");
  const now = Date.now();
  await send(
    many(20_000, (n) => {
      const hasCall = n % 20 === 0;
      const name = hasCall ? "POST /chat" : `GET /orders/${n}`;
      const parent = span({ name, start: now - 10_000 - n * 100, resource: { "service.name": `service-${n % 60}` } });
      return [hasCall ? call({ parent }) : span({ parent, name: "SELECT orders" }), parent];
    }),
  );
  await settle(target);

  const { traces } = await api("traces?limit=50");
  const withCall = (rows: { call_count: number }[]): number => rows.filter(({ call_count }) => call_count > 0).length;
  figure("Of the API's first 50 traces, with a call (goal: 3, as sent)", withCall(traces));
  const shown = new Set([...(await text("/traces")).matchAll(/\b[0-9a-f]{32}\b/g)].map(([id]) => id));
  const rows = await target.db.reader<{ call_count: number }[]>`
    select call_count from traces where trace_id = any(${[...shown]}::uuid[])`;
  figure(`Of the page's ${rows.length} rows, with a call (goal: 50)`, withCall(rows));
  for (const path of ["/traces", "/traces?show=all", "/traces?show=all&q=orders/1999"]) {
    await text(path);
    const began = performance.now();
    await text(path);
    figure(`${path}, ms`, performance.now() - began);
  }
});
