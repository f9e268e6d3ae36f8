import { expect, test } from "vitest";
import { answerOf } from "./answer";

const runs = (counts) => Object.entries(counts).map(([ending, count]) => ({ ending, count }));

test("only answered runs are answered, and the rest are bad, meant or open", () => {
  const answer = answerOf(
    runs({ answered: 5, truncated: 1, step_limit: 2, waiting: 3, unknown: 1, ended_on_tool: 4 }),
    [],
  );
  expect(answer).toMatchObject({
    runs: 16,
    answered: 5,
    bad: runs({ step_limit: 2, truncated: 1 }),
    meant: runs({ waiting: 3 }),
    open: runs({ ended_on_tool: 4, unknown: 1 }),
    isUnknown: false,
  });
  expect(answerOf(runs({ unknown: 9, ended_on_tool: 1 }), []).isUnknown).toBe(true);
  expect(answerOf([], []).isUnknown).toBe(false);
});

test("fewer bad runs are no good news when their endings went missing", () => {
  const before = runs({ answered: 800, truncated: 200 });
  expect(answerOf(runs({ answered: 990, truncated: 10 }), before).trend).toBe("lower");
  expect(answerOf(runs({ answered: 100, truncated: 10, unknown: 890 }), before).trend).toBe("same");
});
