import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { CHIPS, OUTCOME_INFO } from "@/lib/outcome/names";
import { markdownTable } from "@/testing/markdown-table";
import { DIMENSION_KEYS } from "../dimension-keys";
import { SENDER_PROFILES } from ".";
import { LEVEL_LABELS } from "./profile";

const DOC = fileURLToPath(new URL("../../../docs/reference/senders.md", import.meta.url));
const BASES = { recorded: "Exports", described: "Source" };

const code = (text) => `\`${text}\``;

test("docs/reference/senders.md says what the profiles say", async () => {
  const [written] = readFileSync(DOC, "utf8").split(/(?<=-->)/);
  const filters = Object.entries(DIMENSION_KEYS).map(([name, keys]) => [
    code(name.replace("promptVersion", "prompt_version")),
    keys.map(code).join(", "),
  ]);
  const matrix = SENDER_PROFILES.map(({ name, chips, basis }) => [
    name,
    ...CHIPS.map((chip) => LEVEL_LABELS[chips[chip].level]),
    BASES[basis],
  ]);
  const blocks = [
    written,
    markdownTable(["Filter", "Attributes"], filters),
    "## What each sender can reveal",
    markdownTable(["Sender", ...CHIPS.map((chip) => OUTCOME_INFO[chip].label), "Checked against"], matrix),
    "Exports are what the library sent while it talked to a simulated provider. Source means that the reader follows the library's code, and has not been run against it.",
    "## Set-up",
    "Each name is followed by its value for the `sender` filter.",
    SENDER_PROFILES.map(({ key, name, setup }) => `- **${name}** (${code(key)}). ${setup.join(" ")}`).join("\n"),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot(DOC);
});
