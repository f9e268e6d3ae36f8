import { expect, test } from "vitest";
import { createTestDatabase } from "@/testing/database";
import { Catalog } from "./catalog";

const db = await createTestDatabase();

const FULL = {
  outcomes: 66,
  streaming: true,
  kind: "call",
  cause: "rate_limit",
  error_kind: "timeout",
  impact: "recovered",
  service: "checkout",
  environment: "production",
  release: "v42",
  operation: "résumé",
  prompt_version: "p7",
  trace_name: "POST /chat",
  model: "gpt-4o",
  provider: "openai",
  sender: "gen-ai",
  unknown_finish: "odd",
  dropped_fields: "attempt",
};
const BARE = { ...Object.fromEntries(Object.keys(FULL).map((field) => [field, null])), kind: "trace", outcomes: 0 };

// Entries, counts and issues refer to a series by its id, so the same values must give the same id in every version.
test.each([
  ["every value", 1, FULL, 3153491947770662],
  ["the same values in another project", 2, FULL, 1574685585255962],
  ["no value", 1, BARE, 7434437745423367],
])("a series with %s keeps its id", async (_, projectId, series, id) => {
  expect((await Catalog.open(db, projectId)).seriesId(series)).toBe(id);
});
