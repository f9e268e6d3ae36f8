import { describe, expect, test } from "vitest";
import type { CauseKey } from "@/lib/outcome/names";
import { record } from "@/testing/fitted-calls";
import { CAUSE_GUIDES } from "..";
import type { Attempt } from "./attempts";
import { BLOCK_CAUSES, fitBlocks } from "./blocks";
import { fitRetries, RETRY_FIXES } from "./retries";

const fixesOf = (cause: CauseKey) => CAUSE_GUIDES[cause].fixes.map(({ id }) => id);

describe("retries", () => {
  const failed = (given: Partial<Attempt> = {}): Attempt => {
    const own = record({ impact: given.impact ?? "final" }, "failed");
    return { ...own, last: own, isOneOfSeveral: false, fellBack: false, nextCallAfterMs: null, ...given };
  };
  const waited = { retryAfterMs: 2000, nextCallAfterMs: 2010 };

  test.each([
    ["not_retried", "back-off", [failed(), failed()]],
    ["repaired", "limit-concurrency", [failed({ ...waited, impact: "repaired" })]],
    ["retries_run_out", "limit-concurrency", [failed({ isOneOfSeveral: true })]],
    ["wait_ignored", "back-off", [failed({ retryAfterMs: 5000, nextCallAfterMs: 100, impact: "repaired" })]],
    ["long_waits", "raise-allowance", [failed({ retryAfterMs: 120_000 })]],
  ])("%s leads to %s", (kind, fix, calls) => {
    expect(fitRetries("rate_limit", calls)?.diagnoses[0]).toMatchObject({ kind, fix });
    expect(fixesOf("rate_limit")).toContain(fix);
  });

  test("the parts add up, and the facts are the calls' own", () => {
    const calls = [
      failed({ ...waited, impact: "repaired" }),
      failed({ retryAfterMs: 6000, attempt: 2, isOneOfSeveral: true }),
      failed({ retryAfterMs: 3000 }),
    ];
    const fit = fitRetries("rate_limit", calls);
    expect(fit?.parts?.map((part) => part.calls)).toEqual([1, 1, 1]);
    expect(fit?.facts?.map(([, value]) => value)).toEqual(["3.00 s", "6.00 s", "2.01 s", "2"]);
  });

  test("every fix named is in its guide", () => {
    for (const [cause, fixes] of Object.entries(RETRY_FIXES)) {
      expect(fixesOf(cause as CauseKey)).toEqual(expect.arrayContaining(Object.values(fixes)));
    }
  });
});

describe("blocks", () => {
  const blocked = (blockSource: string | null, user: string | null = null) => record({ blockSource, user }, "blocked");

  test("the prompt is told from the answer and from a refusal, commonest first", () => {
    const calls = [
      blocked("provider_prompt"),
      ...[1, 2, 3].map(() => blocked("provider_output")),
      record({}, "refusal"),
      record({}, "refusal"),
    ];
    expect(fitBlocks("provider_refusal", calls)?.diagnoses).toMatchObject([
      { fix: "change-output", detail: expect.stringContaining("3 of 6 calls") },
      { kind: "model_declined" },
      { kind: "prompt_blocked", fix: "change-prompt" },
    ]);
  });

  test("one user is pointed out only where most of all the calls are theirs", () => {
    const from = (...users: (string | null)[]) =>
      fitBlocks(
        "provider_refusal",
        users.map((user) => blocked("provider_prompt", user)),
      )?.diagnoses.at(-1)?.kind;
    expect(from("a", "a", "a", "a", "b")).toBe("one_user");
    expect(from("a", "a", null, null, null)).toBe("prompt_blocked");
  });

  test("sampled calls count for those that they stand for", () => {
    const refusals = Array.from({ length: 6 }, () => record({ user: "a" }, "refusal"));
    const blocks = ["b", "c", "d", "e"].map((user) => ({ ...blocked("provider_output", user), weight: 100 }));
    const { diagnoses } = fitBlocks("provider_refusal", [...refusals, ...blocks]);
    expect(diagnoses.map(({ kind }) => kind)).toEqual(["answer_blocked", "model_declined"]);
  });

  test("nothing is claimed of blocks that do not say where they were", () => {
    expect(fitBlocks("provider_refusal", [blocked(null)])).toBeUndefined();
  });

  test.each(BLOCK_CAUSES)("every fix named is in the guide of %s", (cause) => {
    const calls = [
      record({ user: "a" }, "refusal"),
      ...["prompt", "output", "output", "output"].map((where) => blocked(`provider_${where}`, "a")),
    ];
    const named = fitBlocks(cause, calls)?.diagnoses.map(({ fix }) => fix) ?? [];
    expect(named).toHaveLength(4);
    expect(fixesOf(cause)).toEqual(expect.arrayContaining(named));
  });
});
