import { createReadStream } from "node:fs";
import type { Command } from "commander";
import { foldCounts } from "@/db/counts/fold";
import { settleTraces } from "@/db/ingest/settle";
import { raiseServerRetention } from "@/db/projects/server-retention";
import { UserError } from "@/lib/base/user-error";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { SLUG_RULE } from "@/lib/model/project";
import { REJECTIONS, type RejectionReason } from "@/lib/otlp/errors";
import { type ImportTotals, importFile } from "../import/import-file";
import { describeRetention } from "../projects/retention";
import type { Runtime } from "../runtime/runtime";
import { readSettings } from "../runtime/settings";
import { withRuntime } from "../start/with-runtime";
import { startProgress } from "./progress";

const MAX_PROBLEMS_SHOWN = 100;

function describe({ stored, duplicate, rejected }: ImportTotals): string {
  const logs = stored.logs > 0 ? ` (${stored.traces} spans, ${stored.logs} log records)` : "";
  return `${stored.traces + stored.logs} stored${logs}, ${duplicate} duplicate, ${rejected} rejected`;
}

async function importFiles({ db, ingest, settings }: Runtime, files: string[], slug: string): Promise<void> {
  // Stored, or a server would delete the old spans again. Only a server's own start may shorten it.
  const asked = settings.askedRetentionDays;
  if (asked !== null && (await raiseServerRetention(db, asked))) {
    console.log(`Raised the server's retention. ${describeRetention(asked)}`);
  }
  const project = await ingest.project(slug);
  if (!project) throw new UserError(`--project must be ${SLUG_RULE}.`);
  const totals: ImportTotals = { stored: { traces: 0, logs: 0 }, duplicate: 0, rejected: 0, rejections: {} };
  const progress = startProgress();
  let problems = 0;
  for (const file of files) {
    const name = file === "-" ? "standard input" : file;
    await importFile(file === "-" ? process.stdin : createReadStream(file), {
      ingest,
      project,
      totals,
      onProgress: () => progress.update(`${describe(totals)} so far, reading ${name}`),
      onProblem: (place, problem) => {
        if (++problems <= MAX_PROBLEMS_SHOWN) progress.note(`${[name, place].filter(Boolean).join(", ")}: ${problem}`);
      },
    });
  }
  await settleTraces(db);
  await foldCounts(db, new Date());
  progress.clear();
  console.log(`Imported into the project ${project.slug}: ${describe(totals)}.`);
  for (const [reason, count] of Object.entries(totals.rejections)) {
    const hint =
      reason === "too_old"
        ? ` of ${project.retentionDays} days. Raise it, or set RETENTION_DAYS=0, and import again`
        : "";
    console.log(`  ${count} rejected: ${REJECTIONS[reason as RejectionReason]}${hint}.`);
  }
  if (problems > 0) {
    const shown = problems > MAX_PROBLEMS_SHOWN ? `the first ${MAX_PROBLEMS_SHOWN} are named above` : "named above";
    throw new UserError(
      `Skipped ${problems} unreadable ${problems === 1 ? "line or file" : "lines or files"} (${shown}).`,
    );
  }
}

export function importCommand(program: Command): void {
  program
    .command("import")
    .description("store spans and log records from OTLP/JSON or JSON Lines files, gzipped or not")
    .argument("<files...>", 'the files to read, or "-" for standard input')
    .option("--project <slug>", "the project to import into, created if it is new", DEFAULT_PROJECT)
    .action((files: string[], { project }: { project: string }) =>
      withRuntime(readSettings(), (runtime) => importFiles(runtime, files, project)),
    );
}
