import { readdirSync, readFileSync } from "node:fs";
import { analyse } from "scslre";
import { expect, test } from "vitest";
import { parseAst } from "vitest/node";

function literalsIn(file) {
  const literals = [];
  const program = parseAst(readFileSync(file, "utf8"), { lang: file.split(".").at(-1) });
  JSON.stringify(program, (key, value) => {
    if (key === "regex" && value) literals.push({ file, source: value.pattern, flags: value.flags });
    return typeof value === "bigint" ? undefined : value;
  });
  return literals;
}

const isSlow = (literal) => analyse(literal, { maxReports: 1 }).reports.length > 0;

test("no regular expression in the source can take more than linear time", () => {
  const literals = ["app", "components", "db", "lib", "sdk/node/src", "server"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
    .flatMap(literalsIn);
  expect(literals.length).toBeGreaterThan(100);
  expect([/(a+)+$/, /\s+$/].map(isSlow)).toEqual([true, true]);
  expect(literals.filter(isSlow).map(({ file, source }) => `${file}: /${source}/`)).toEqual([]);
});
