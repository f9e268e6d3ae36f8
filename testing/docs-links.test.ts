import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";

const ROOT = path.join(import.meta.dirname, "..");
const SOURCE_FOLDERS = ["app", "bin", "components", "db", "e2e", "lib", "sdk/node/src", "sdk/python/src", "server"];

function filesIn(folder: string, name: RegExp): string[] {
  return readdirSync(path.join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => name.test(file) && !file.includes("node_modules"))
    .map((file) => path.join(folder, file));
}

const read = (file: string): string => readFileSync(path.join(ROOT, file), "utf8");
const proseOf = (page: string): string => read(page).replaceAll(/```.*?```/gs, "");

/** As GitHub makes them from the headings. */
function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#{1,6} (.*)/gm)].map(([, title = ""]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function resolves(link: string, from: string): boolean {
  const [file, anchor] = link.split("#");
  const target = file ? path.join(path.dirname(from), file) : from;
  return existsSync(path.join(ROOT, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test("every relative link in the docs leads to a file, and to a heading of it", () => {
  const pages = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...filesIn("docs", /\.md$/)];
  const links = pages.flatMap((page) =>
    [...proseOf(page).matchAll(/\]\((?!https?:)([^()\s]+)\)/g)].map(([, link = ""]) => ({ page, link })),
  );
  expect(links.length).toBeGreaterThan(pages.length);
  expect(links.filter(({ page, link }) => !resolves(link, page))).toEqual([]);
});

test("every page that a message or a comment names exists", () => {
  const sources = SOURCE_FOLDERS.flatMap((folder) => filesIn(folder, /\.(?:tsx?|js|py)$/));
  const mentions = ["compose.yaml", "biome.layers.jsonc", ...sources].flatMap((file) =>
    [...read(file).matchAll(/(?<![\w/])docs\/[\w/-]{1,40}\.md(?:#[\w-]+)?/g)].map(([link]) => ({ file, link })),
  );
  expect(mentions).not.toEqual([]);
  expect(mentions.filter(({ link }) => !resolves(link, "README.md"))).toEqual([]);
});
