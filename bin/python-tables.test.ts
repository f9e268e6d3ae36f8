import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PYTHON_TABLES, pythonTables } from "./python-tables";

test("the Python SDK's tables are those of lib/outcome", () => {
  expect(readFileSync(PYTHON_TABLES, "utf8"), "Run `npm run generate:python`").toBe(pythonTables());
});
