import path from "node:path";
import { formatCount } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { stepsFor } from "./advice";
import { DRILL_NAMES, DRILLS } from "./drills";
import { isMishandling } from "./judge";
import type { DrillResult, Report } from "./rehearse";

export interface Look {
  /** Colour and signs, for a terminal. */
  fancy: boolean;
  columns: number;
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
type Style = keyof typeof STYLES;

const SIGNS: Partial<Record<Style, string>> = { green: "✓", red: "✗", yellow: "?", dim: "–" };
const MAX_COLUMNS = 100;

const paint = ({ fancy }: Look, style: Style, text: string): string =>
  fancy ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;

/** Breaks at spaces, and never inside code, which is there to be copied. */
function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function paragraph(look: Look, text: string, indent: number, style?: Style): string[] {
  return wrap(text, Math.min(look.columns, MAX_COLUMNS) - indent).map((line) => {
    const coded = look.fancy ? line.replace(/`([^`]*)`/g, (_, code) => paint(look, "cyan", code)) : line;
    return " ".repeat(indent) + (style ? paint(look, style, line) : coded);
  });
}

function verdictOf({ handling }: DrillResult): [Style, string] {
  if (isMishandling(handling)) return ["red", "Mishandled"];
  return handling === "handled" ? ["green", "Handled"] : ["yellow", "Can't tell"];
}

function table({ drills, skipped }: Report, look: Look): string[] {
  const nameWidth = Math.max(...[...drills, ...skipped].map(({ name }) => DRILLS[name].label.length), 6) + 3;
  const [seenWidth, verdictWidth] = look.fancy ? [11, 15] : [11, 13];
  const before = 2 + nameWidth + seenWidth + verdictWidth;
  const isNarrow = look.columns - before < 24;
  const cell = ([style, text]: [Style, string], width: number): string =>
    paint(look, style, (look.fancy ? `${SIGNS[style]} ${text}` : text).padEnd(width));
  const row = (start: string, detail: string, style?: Style): string[] => {
    if (isNarrow) return [`  ${start}`, ...paragraph(look, detail, 4, "dim")];
    return wrap(detail, look.columns - before).map(
      (line, index) => (index === 0 ? `  ${start}` : " ".repeat(before)) + (style ? paint(look, style, line) : line),
    );
  };
  const rows = DRILL_NAMES.flatMap((name) => {
    const label = DRILLS[name].label.padEnd(nameWidth);
    const skip = skipped.find((one) => one.name === name);
    if (skip)
      return row(
        paint(look, "dim", label) + " ".repeat(seenWidth) + cell(["dim", "Skipped"], verdictWidth),
        skip.reason,
        "dim",
      );
    const drill = drills.find((one) => one.name === name);
    if (!drill) return [];
    const seen = cell(drill.seen ? ["green", "Seen"] : ["red", "Missed"], seenWidth);
    return row(label + seen + cell(verdictOf(drill), verdictWidth), drill.detail);
  });
  const head = `${"Outcome".padEnd(nameWidth)}${"In spans".padEnd(seenWidth)}${"Verdict".padEnd(verdictWidth)}`;
  const longest = Math.max(
    24,
    ...drills.map(({ detail }) => detail.length),
    ...skipped.map(({ reason }) => reason.length),
  );
  const rule = (look.fancy ? "─" : "-").repeat(Math.min(look.columns, before + longest) - 2);
  const title = isNarrow ? head.trimEnd() : `${head}What the application did`;
  return [`  ${paint(look, "bold", title)}`, `  ${paint(look, "dim", rule)}`, ...rows];
}

const labelsOf = (drills: DrillResult[]): string => drills.map(({ name }) => DRILLS[name].label).join(", ");

function crashLine({ failure }: DrillResult, cwd: string): string[] {
  if (!failure) return [];
  const place = failure.place?.replace(cwd + path.sep, "");
  const message = failure.message.slice(0, 160).replace(/[\p{Cc}`]/gu, "'");
  return [`${[failure.type, message].filter(Boolean).join(": ")}${place ? ` (${place})` : ""}`];
}

function fixes({ drills }: Report, look: Look, cwd: string): string[] {
  const missed = drills.flatMap((drill) => {
    const steps = stepsFor(drill.name, drill.handling);
    return steps ? [{ drill, steps }] : [];
  });
  return [...groupBy(missed, ({ steps }) => JSON.stringify(steps)).values()].flatMap((group) => {
    const [{ steps }] = group;
    const crashes = new Set(group.flatMap(({ drill }) => crashLine(drill, cwd)));
    return [
      "",
      `  ${paint(look, "red", labelsOf(group.map(({ drill }) => drill)))}  ${paint(look, "dim", steps.page)}`,
      ...[...crashes].flatMap((line) => paragraph(look, line, 4, "dim")),
      ...steps.fixes.flatMap(({ title, body }) => [
        ...paragraph(look, `${title}.`, 4, "bold"),
        ...paragraph(look, body, 4),
      ]),
    ];
  });
}

function reveals({ drills }: Report, look: Look): string[] {
  const unseen = drills.filter(({ seen }) => !seen);
  return [...groupBy(unseen, ({ reveal }) => reveal ?? "")].flatMap(([step, group]) => [
    "",
    ...paragraph(
      look,
      group.length === drills.length && group.length > 1 ? "Every outcome" : labelsOf(group),
      2,
      "yellow",
    ),
    ...paragraph(look, step, 4),
  ]);
}

function summary({ drills, calls }: Report, look: Look): string[] {
  const counts = groupBy(drills.map(verdictOf), ([style]) => style);
  const parts = (["red", "yellow", "green"] as const).flatMap((style) => {
    const group = counts.get(style);
    return group ? [paint(look, style, `${group.length} ${group[0][1].toLowerCase()}`)] : [];
  });
  const seen = `Spans revealed ${drills.filter((drill) => drill.seen).length} of ${formatCount(drills.length, "ending")}.`;
  const drilled = [...new Set(drills.map(({ call }) => call))].sort((one, other) => one - other).join(" and ");
  const notes = [
    ...(calls > 1
      ? [`The command makes ${calls} calls, and the outcomes went to call ${drilled}. --call picks another.`]
      : []),
    ...(counts.has("yellow") ? ["--verbose shows what each run printed."] : []),
  ];
  if (drills.length === 0) return ["No drill applies to this command."];
  return [`${parts.join(", ")}. ${seen}`, ...notes.flatMap((note) => paragraph(look, note, 0, "dim"))];
}

export function formatReport(report: Report, look: Look, cwd: string): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", paint(look, "bold", title), ...lines] : [];
  return [
    "",
    ...table(report, look),
    ...section("To handle them", fixes(report, look, cwd)),
    ...section("To see them", reveals(report, look)),
    "",
    ...summary(report, look),
    "",
  ].join("\n");
}

export function reportJson({ drills, skipped, calls }: Report): object {
  return {
    drills: drills.map(({ name, seen, handling, exitCode, detail, call, reveal }) => ({
      name,
      seen,
      handling,
      exit_code: exitCode,
      mishandled: isMishandling(handling),
      detail,
      call,
      reveal: reveal ?? null,
      fixes: stepsFor(name, handling)?.fixes.map(({ title }) => title) ?? [],
    })),
    skipped,
    calls,
  };
}
