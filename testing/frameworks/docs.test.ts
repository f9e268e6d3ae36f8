import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { OPENAI_CLIENT, PYTHON_FRAMEWORKS, pythonApp, pythonInstall, pythonStart } from "@/lib/setup/python-frameworks";
import { FRAMEWORK_PROFILES } from "@/lib/spans/coverage/frameworks";
import { markdownTable } from "../markdown-table";

const ROOT = path.join(import.meta.dirname, "../..");
const DOC = path.join(ROOT, "docs/guides/frameworks.md");

const block = (language, code) => `\`\`\`${language}\n${code}\n\`\`\``;

function setupSection(setup) {
  const names = setup.packages.map((name) => name.replace(/\[.*/, ""));
  const pins = readFileSync(path.join(ROOT, `e2e/python/pins/${setup.key}.txt`), "utf8").split("\n");
  const tested = pins.filter((pin) => names.includes(pin.split("==")[0])).map((pin) => `\`${pin}\``);
  return [
    `## ${setup.name}`,
    `${setup.note} Tested with ${tested.join(", ")}.`,
    block("sh", pythonInstall(setup)),
    block("python", pythonApp(setup)),
    block("sh", pythonStart(setup)),
  ];
}

test("docs/guides/frameworks.md has the set-ups and the gaps that the pages show", async () => {
  const [written] = readFileSync(DOC, "utf8").split(/(?<=-->)/);
  const gaps = FRAMEWORK_PROFILES.map(({ name, language, hidden }) => [
    `${name} (${language})`,
    hidden.map((ending) => `\`${ending}\``).join(", ") || "None seen",
  ]);
  const blocks = [
    written,
    "## No framework",
    OPENAI_CLIENT.note,
    block("sh", `${pythonInstall(OPENAI_CLIENT)}\n${pythonStart(OPENAI_CLIENT)}`),
    ...PYTHON_FRAMEWORKS.flatMap(setupSection),
    "## Endings that a framework can miss",
    "Where the spans miss an ending, state it: set `lastword.ending` on any open span of the run. `/coverage` says why each is missed, and where in your code to set it.",
    markdownTable(["Framework", "Can miss"], gaps),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot(DOC);
});
