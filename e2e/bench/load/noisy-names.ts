// 26 services give every request a name of its own, and then a new model rolls out.
import { setTimeout as sleep } from "node:timers/promises";
import { call, span } from "@/testing/spans";
import { figure, heading } from "../scale/report";
import { withTarget } from "../scale/target";
import { clientOf, many } from "./names/client";

const NAMES = {
  numbers: (n: number) => `GET /orders/${n}`,
  words: (n: number) => `GET /orders/on-${[...String(n)].map((digit) => "klmnopqrst"[digit]).join("")}`,
};
const ROLLOUT = { "service.name": "assistant", "service.version": "v2" };
const RULE = { name: "Cut-offs", metric: "truncated_rate", threshold: 0.2, min_calls: 10, filter: "model=gpt-5" };

await withTarget(
  async (target) => {
    for (const [ids, nameOf] of Object.entries(NAMES)) {
      heading(`Ids that are ${ids}`);
      const { send, api, text } = clientOf(target, ids);
      for (let service = 0; service < 26; service++)
        await send(many(1000, (n) => span({ name: nameOf(n), resource: { "service.name": `web-${service}` } })));
      await send(many(100, () => call({ model: "gpt-5", finish: "length", resource: ROLLOUT })));
      const { id } = await api("alert-rules", { ...RULE, for_minutes: 0, delay_seconds: 0, channel_ids: [] });
      while (!(await api(`alert-rules/${id}`)).evaluated_at) await sleep(200);

      for (const query of ["model=gpt-5", "release=v2"])
        figure(`Calls of 100 that ${query} finds (goal: 100)`, (await api(`metrics?${query}`)).calls);
      figure("The rule on the model (goal: firing)", (await api(`alert-rules/${id}`)).state);
      const goal = ids === "words" ? "all" : "none";
      figure(`Services of 26 that overflow on /coverage (goal: ${goal})`, (await api("coverage")).overflows.length);
      const inMetrics = (await text("/metrics")).includes(`lastword_overflow_spans{project="${ids}"`);
      figure("Overflow in /metrics", inMetrics ? "yes" : "no");
      figure("The page of all traces, kB", (await text("/traces?show=all")).length / 1000);
    }
  },
  { settings: { ALERT_INTERVAL_SECONDS: "1" } },
);
