import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { CHIPS, OUTCOME_INFO } from "@/lib/outcome/names";
import { markdownTable } from "@/testing/markdown-table";
import { DIMENSION_KEYS } from "../dimension-keys";
import { SENDER_PROFILES } from ".";
import { LEVEL_LABELS } from "./profile";

const DOC = fileURLToPath(new URL("../../../docs/senders.md", import.meta.url));
const BASES = { recorded: "Exports", described: "Source" };

const code = (text) => `\`${text}\``;
const anchor = (title) =>
  title
    .toLowerCase()
    .replaceAll(/[^\w ]/g, "")
    .replaceAll(" ", "-");

function senderSection({ key, name, setup, unreported, chips }) {
  const gaps = CHIPS.filter((chip) => chips[chip].level !== "yes");
  const rows = gaps.map((chip) => [OUTCOME_INFO[chip].label, chips[chip].why, chips[chip].fix]);
  return [
    `### ${name}`,
    `${setup.join(" ")} Filter by it with ${code(`sender=${key}`)}.`,
    `**If endings are not reported:** ${unreported}`,
    ...(rows.length > 0 ? [markdownTable(["Chip", "Gap", "Fix"], rows)] : []),
  ];
}

test("docs/senders.md says what the profiles say", async () => {
  const [written] = readFileSync(DOC, "utf8").split(/(?<=-->)/);
  const filters = Object.entries(DIMENSION_KEYS).map(([name, keys]) => [
    code(name.replace("promptVersion", "prompt_version")),
    keys.map(code).join(", "),
  ]);
  const matrix = SENDER_PROFILES.map(({ name, chips, basis }) => [
    `[${name}](#${anchor(name)})`,
    ...CHIPS.map((chip) => LEVEL_LABELS[chips[chip].level]),
    BASES[basis],
  ]);
  const blocks = [
    written,
    markdownTable(["Filter", "Attributes"], filters),
    "## What each sender can reveal",
    markdownTable(["Sender", ...CHIPS.map((chip) => OUTCOME_INFO[chip].label), "Checked against"], matrix),
    "Exports are what the library sent while it talked to a simulated provider. Source means that the reader follows the library's code, and has not been run against it.",
    "## Set-up and gaps",
    ...SENDER_PROFILES.flatMap(senderSection),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot(DOC);
});
