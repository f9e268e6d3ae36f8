import { statSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import type { RowCounts } from "@/db/backup/format";
import { writeBackup } from "@/db/backup/write-backup";
import { formatBytes, formatCount, formatDuration, formatNumber } from "@/lib/base/format";
import { UserError } from "@/lib/base/user-error";
import { version } from "@/package.json";
import { STREAM, saveBackupFile } from "../backup/backup-file";
import { secretKeyFile, secretKeyFingerprint } from "../runtime/secrets";
import { readSettings } from "../runtime/settings";
import { stopSignal } from "../start/stop-signal";
import { ifDatabaseLost, withDatabase } from "../start/with-runtime";
import { startProgress } from "./progress";

export function describeRows(rows: RowCounts): string {
  const total = Object.values(rows).reduce((sum, count) => sum + count, 0);
  const tables = formatCount(Object.keys(rows).length, "table");
  return `${formatCount(rows.spans ?? 0, "span")} of ${formatCount(rows.projects ?? 0, "project")} (${formatCount(total, "row")} in ${tables})`;
}

function chooseFile(given: string, force: boolean): string {
  if (given === STREAM) {
    if (process.stdout.isTTY) throw new UserError("A backup is binary. Pipe or redirect it, or name a file.");
    return STREAM;
  }
  const existing = statSync(given, { throwIfNoEntry: false });
  if (existing?.isDirectory() || given.endsWith(path.sep)) {
    return path.resolve(given, `lastword-${new Date().toISOString().replaceAll(/[-:]|\.\d+/g, "")}.backup`);
  }
  if (existing && !existing.isFile())
    throw new UserError(`${given} is not a plain file. Use - and redirect the output.`);
  if (existing && !force) throw new UserError(`${given} exists. Name another file, or replace it with --force.`);
  return path.resolve(given);
}

async function backup(given: string, { force = false }: { force?: boolean }): Promise<void> {
  const [settings, file, started] = [readSettings(), chooseFile(given, force), performance.now()];
  const [progress, stopping, fingerprint] = [startProgress(), stopSignal(), secretKeyFingerprint(settings)];
  const rows = await withDatabase(settings, (db) =>
    writeBackup(db, {
      about: { app_version: version, secret_key_fingerprint: fingerprint },
      save: (bytes) => saveBackupFile(file, bytes, stopping),
      onProgress: (table, done, expected) =>
        progress.update(
          `${formatNumber(done)} rows so far${done < expected ? ` of about ${formatNumber(expected)}` : ""}, reading ${table}`,
        ),
    }),
  )
    .catch((error: unknown) => Promise.reject(stopping.aborted ? new UserError("Stopped. No backup was made.") : error))
    .catch(ifDatabaseLost("No backup was made. Run it again."))
    .finally(progress.clear);
  const say = file === STREAM ? progress.note : console.log;
  const place = file === STREAM ? "standard output" : `${file} (${formatBytes(statSync(file).size)})`;
  say(`Backed up ${describeRows(rows)} to ${place} in ${formatDuration(performance.now() - started)}.`);
  if (fingerprint) {
    const key = settings.secretKey ? "SECRET_KEY" : secretKeyFile(settings);
    say(`The key that encrypts channel secrets is not in the backup. Keep a copy of ${key}, apart from it.`);
  }
}

export function backupCommand(program: Command): void {
  program
    .command("backup")
    .description("write everything to one file, as of one moment; safe beside a server")
    .argument("[file]", "a file, a directory to put a dated file in, or - for standard output", ".")
    .option("--force", "replace the file if it exists")
    .action(backup);
}
