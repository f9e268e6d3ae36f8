import { expect, test } from "vitest";
import { floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { Random } from "@/lib/demo/random";
import { parseFilter } from "@/lib/model/filter";
import { countBy, setAttributes } from "@/testing/dimensions";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { countTraces } from "../counts/trace-counts";
import { whatChanged } from "./changes";

const { newProject } = await createTestIngest();
const CUT_OFF = parseFilter("outcome=truncated");

test.each([
  ["is turned on", { share: 0, risk: 0 }, "attribute new_prompt = true began to take calls"],
  ["is rolled out further", { share: 0.03, risk: 0.39 }, "attribute new_prompt = true began to take calls"],
  ["was on all along", { share: 0.3, risk: 0.015 }, "Attribute new_prompt = true has"],
])("a flag that %s, and whose calls are cut off at 39% against 1.5%, is named", async (_, before, claim) => {
  const scope = await newProject(floorTo(Date.now() - HOUR_MS, HOUR_MS));
  const random = new Random("flag");
  await setAttributes(scope, { keptAttributes: ["new_prompt", "plan"] });
  await scope.send(
    Array.from({ length: 2000 }, (_, n) => {
      const ago = 241 - (n / 2000) * 240;
      const { share, risk } = ago < 60 ? { share: 0.3, risk: 0.39 } : before;
      const flag = random.chance(share);
      return call({
        start: +scope.now - ago * MINUTE_MS,
        finish: random.chance(flag ? risk : 0.015) ? "length" : "stop",
        attributes: { new_prompt: flag, plan: `plan-${random.integer(1, 3)}` },
      });
    }),
  );
  const unexplained = await whatChanged(scope, CUT_OFF);
  expect(unexplained.findings.filter(({ dimension }) => dimension.startsWith("attr."))).toEqual([]);

  await countBy(scope, "plan", "new_prompt");
  const { findings, examples } = await whatChanged(scope, CUT_OFF);
  expect(findings.map(({ dimension, value }) => [dimension, value])).toEqual([["attr.new_prompt", "true"]]);
  const [{ during, sentence }] = findings;
  expect(sentence).toContain(claim);
  expect(during.bad / during.total).toBeGreaterThan(0.3);
  expect(during.filter.attributes).toEqual([["new_prompt", ["true"]]]);
  expect((await countTraces(scope, during.filter)).total).toBe(during.bad);
  expect([examples.good, examples.bad].map(({ values }) => values["attr.new_prompt"])).toEqual(["false", "true"]);
});
