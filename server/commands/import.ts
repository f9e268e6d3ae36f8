import { createReadStream } from "node:fs";
import type { Command } from "commander";
import { formatCount, formatNumber } from "@/lib/base/format";
import { UserError } from "@/lib/base/user-error";
import {
  describeLeftOut,
  describeLift,
  describeTotals,
  type ImportedRange,
  type ImportReport,
  READABLE,
  timeOf,
  tookNothing,
} from "@/lib/import/report";
import { DEFAULT_PROJECT, href, tracesHref } from "@/lib/model/links";
import { isSlug, SLUG_RULE, suggestSlug } from "@/lib/model/project";
import { ENDING_INFO } from "@/lib/outcome/endings";
import { OUTCOME_INFO } from "@/lib/outcome/names";
import { Importer } from "../import/importer";
import type { Runtime } from "../runtime/runtime";
import { readSettings } from "../runtime/settings";
import { ifDatabaseLost, withRuntime } from "../start/with-runtime";
import { startProgress } from "./progress";

const MAX_PROBLEMS_SHOWN = 100;

function counted(total: string, parts: [label: string, count: number][]): string {
  const occurring = parts.map(([label, count]) => `${formatNumber(count)} ${label}`);
  return occurring.length > 0 ? `  ${total}: ${occurring.join(", ")}` : `  ${total}`;
}

function describeRange(range: ImportedRange, project: string, publicUrl: string): string[] {
  const { traces, calls, outcomes, runs, endings } = range;
  const [from, to] = [range.from, range.to].map((time) => time.slice(0, 16).replace("T", " "));
  const filter = { time: timeOf(range) };
  const link = (name: string, path: string): string => `${`${name}:`.padEnd(10)}${publicUrl}${path}`;
  return [
    `From ${from} to ${to} UTC, the project has ${formatCount(traces, "trace")}:`,
    counted(
      formatCount(calls, "model call"),
      outcomes.map(([outcome, count]) => [OUTCOME_INFO[outcome].label, count]),
    ),
    counted(
      formatCount(runs, "finished run"),
      endings.map(([ending, count]) => [ENDING_INFO[ending].label, count]),
    ),
    link("Traces", tracesHref(project, filter)),
    ...(calls + runs > 0 ? [link("Overview", href("/", project, filter))] : []),
  ];
}

function describeReport(report: ImportReport, publicUrl: string): string[] {
  const { project, range, rejections } = report;
  const tookPart = !tookNothing(report) || report.rejected > 0;
  return [
    ...(tookPart ? [`Imported into the project ${project}: ${describeTotals(report)}.`] : []),
    ...describeLeftOut(report).map((sentence) => `  ${sentence}`),
    ...(rejections.too_old ? ["  To keep old traces, import them into a new project: --project NAME."] : []),
    ...(range ? describeRange(range, project, publicUrl) : []),
  ];
}

async function importFiles(runtime: Runtime, files: string[], slug: string): Promise<void> {
  const progress = startProgress();
  const importer = new Importer(runtime, slug, {
    isArchive: slug !== DEFAULT_PROJECT,
    onLift(fromDays) {
      progress.clear();
      console.log(`${describeLift(slug, fromDays)} Its settings can change that.`);
    },
  });
  try {
    for (const file of files) {
      const [name, source] = file === "-" ? ["standard input", process.stdin] : [file, createReadStream(file)];
      await importer.read(source, {
        onProgress: () => progress.update(`${describeTotals(importer.totals)} so far, reading ${name}`),
        onProblem: ({ place, problem }) => {
          if (importer.totals.problems <= MAX_PROBLEMS_SHOWN)
            progress.note(`${name}${place && `, ${place}`}: ${problem}`);
        },
      });
      source.destroy();
    }
  } finally {
    progress.clear();
  }
  const report = await importer.finish();
  for (const line of describeReport(report, runtime.runningAt ?? runtime.settings.publicUrl)) console.log(line);
  if (tookNothing(report)) {
    throw new UserError(`Nothing was imported${report.problems + report.rejected > 0 ? "" : ": there are no spans"}.`);
  }
  if (report.problems > 0) {
    const shown =
      report.problems > MAX_PROBLEMS_SHOWN ? `the first ${MAX_PROBLEMS_SHOWN} are named above` : "named above";
    throw new UserError(`Skipped ${formatCount(report.problems, "unreadable part")} (${shown}).`);
  }
}

function checkSlug(slug: string): void {
  const hint = isSlug(suggestSlug(slug)) ? ` Try ${suggestSlug(slug)}.` : "";
  if (!isSlug(slug)) throw new UserError(`--project must be ${SLUG_RULE}.${hint}`);
}

export function importCommand(program: Command): void {
  program
    .command("import")
    .description(`store files of ${READABLE}, gzipped or not, and say how their calls ended`)
    .argument("<files...>", 'the files to read, or "-" for standard input')
    .option("--project <slug>", "the project to import into; a new one keeps traces of any age", DEFAULT_PROJECT)
    .action((files: string[], { project }: { project: string }) => {
      checkSlug(project);
      return withRuntime(readSettings(), (runtime) => importFiles(runtime, files, project)).catch(
        ifDatabaseLost("The import is incomplete. Run it again: nothing is counted twice."),
      );
    });
}
