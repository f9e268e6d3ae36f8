// A project makes an id with 100,000 values a dimension, beside a flag. Then all five dimensions have many values.
import { setTimeout as sleep } from "node:timers/promises";
import { call, type TestAttributes } from "@/testing/spans";
import { timed } from "../scale/reads";
import { figure, heading } from "../scale/report";
import { withTarget } from "../scale/target";
import { settle } from "../scale/writes";
import { clientOf, many } from "./names/client";

const CALLS = 100_000;
const KEYS = ["flag", "request", "a", "b", "c"];
const withId = (n: number): TestAttributes => ({ flag: n % 10 === 0, request: `r-${n}` });
const allVaried = (n: number): TestAttributes =>
  Object.fromEntries(KEYS.map((key, digit) => [key, Math.floor(n / 10 ** digit) % 10]));

await withTarget(async (target) => {
  async function project(slug: string, dimensions: string[], attributesOf: (n: number) => TestAttributes) {
    const client = clientOf(target, slug);
    await client.api("projects", { slug });
    await client.patch("project", { kept_attributes: KEYS, dimensions });
    const spans = many(CALLS, (n) => call({ start: Date.now() - 60_000 - n * 100, attributes: attributesOf(n) }));
    const began = performance.now();
    await client.send(spans);
    figure("Calls stored a second", CALLS / ((performance.now() - began) / 1000));
    await settle(target);
    const [{ count }] = await target.db.reader`
      select count(*)::int from series where project_id = (select id from projects where slug = ${slug})`;
    figure("Series", count);
    for (const page of ["/traces", "/"]) {
      await timed(target, `${page}?project=${slug}`);
      figure(`${page}, ms`, (await timed(target, `${page}?project=${slug}`)).ms);
    }
    const { overflows } = await client.api("coverage");
    figure("Overflowed", overflows.map(({ field }) => field).join(", ") || "nothing");
    return client;
  }

  heading("Only kept");
  const kept = await project("kept", [], withId);
  const began = performance.now();
  await kept.patch("project", { dimensions: ["flag"] });
  while ((await kept.api("project")).dimension_coverage[0].catching_up) await sleep(500);
  figure("Catching up with the flag, s", (performance.now() - began) / 1000);

  heading("An id and a flag as dimensions (goal: only attr.request overflows)");
  const { api } = await project("ids", ["flag", "request"], withId);
  figure("Calls that the flag finds (goal: 10,000)", (await api("metrics?attr.flag=true")).calls);
  figure("Calls that the last id finds (goal: 1)", (await api(`metrics?attr.request=r-${CALLS - 1}`)).calls);

  heading("Five dimensions in 100,000 combinations");
  await project("five", KEYS, allVaried);
});
