import type { Command } from "commander";
import type { ClosedDoors } from "@/db/backup/close-doors";
import { checkBackup, type Manifest } from "@/db/backup/format";
import { restoreBackup } from "@/db/backup/restore-backup";
import { formatBytes, formatCount, formatDuration } from "@/lib/base/format";
import { UserError } from "@/lib/base/user-error";
import { backupFileSize, readBackupFile, STREAM } from "../backup/backup-file";
import { checkDisk } from "../runtime/disk";
import { safeError } from "../runtime/safe-error";
import { secretKeyFile, secretKeyFingerprint } from "../runtime/secrets";
import { readSettings, type Settings } from "../runtime/settings";
import { stopSignal } from "../start/stop-signal";
import { MIGRATIONS_FOLDER, withDatabase } from "../start/with-runtime";
import { describeRows } from "./backup";
import { startProgress } from "./progress";

function adviceOnKey(settings: Settings, { secret_key_fingerprint: theirs }: Manifest): string[] {
  const ours = secretKeyFingerprint(settings);
  if (theirs === null) return [];
  if (theirs === ours) return ["The secret key here is the one the backup was made with."];
  const file = settings.secretKey ? "" : ` or copy the old secret-key file to ${secretKeyFile(settings)}`;
  return [
    `The backup was made with ${ours ? "another secret key than this one" : "a secret key that is not here"}, so its channels cannot send yet.`,
    `Set SECRET_KEY to the old key${file}, or else enter each channel again.`,
  ];
}

const KIND_NAMES = { ingest_key: "ingest key", api_token: "API token " };

function adviceOnAccess({ sessions, links, heldChannels, credentials }: ClosedDoors): string[] {
  const advice: string[] = [];
  if (sessions + links > 0) {
    advice.push(
      "",
      `Ended ${formatCount(sessions, "session")} and ${formatCount(links, "one-time link")}. Accounts, passwords and roles are as they were at the backup.`,
    );
  }
  if (credentials.length > 0) {
    advice.push(
      "",
      "These keys and tokens work again, even if they were revoked after the backup. Revoke those again under Settings:",
      // Quoted, so that a name cannot steer the terminal.
      ...credentials.map(
        ({ kind, prefix, name, project }) => `  ${KIND_NAMES[kind]}  ${prefix}…  ${JSON.stringify(name)} in ${project}`,
      ),
    );
  }
  if (heldChannels > 0) {
    advice.push(
      "",
      `Deliveries to ${formatCount(heldChannels, "channel")} are held, so alerts notify nobody.`,
      'If this is to be the live server, start it and have an admin press "Resume deliveries" on /alerts.',
    );
  }
  return advice;
}

async function* whileDiskHasRoom(chunks: AsyncIterable<Buffer>, settings: Settings): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    await checkDisk(settings);
    yield chunk;
  }
}

async function restore(file: string, { check = false }: { check?: boolean }): Promise<void> {
  if (file === STREAM && process.stdin.isTTY) throw new UserError("Pipe a backup in, or name a file.");
  const [settings, size, started] = [readSettings(), await backupFileSize(file), performance.now()];
  const [progress, stopping] = [startProgress(), stopSignal()];
  let step = "Checking the backup";
  const read = (): AsyncIterable<Buffer> =>
    readBackupFile(file, stopping, (bytes) =>
      progress.update(`${step}: ${formatBytes(bytes)}${size ? ` of ${formatBytes(size)}` : ""}`),
    );
  const fail = (error: unknown): never => {
    progress.clear();
    const why = error instanceof UserError ? error.message : `The restore failed: ${describeFailure(error)}.`;
    throw new UserError(`${stopping.aborted ? "Stopped." : why}${check ? "" : " Nothing was changed."}`);
  };

  // Reading a file through takes a fraction of the time that loading does, so damage at its end shows early.
  const checked = check || size !== null ? await checkBackup(read()).catch(fail) : null;
  if (check && checked) {
    const { created_at, app_version } = checked.manifest;
    progress.clear();
    console.log(`The backup is whole: ${describeRows(checked.rows)}, as of ${created_at}, by Lastword ${app_version}.`);
    return;
  }
  const onProgress = (next: string): void => {
    step = next;
    progress.update(step);
  };
  const { manifest, rows, upgrades, closed } = await withDatabase(settings, (db) =>
    restoreBackup(db, whileDiskHasRoom(read(), settings), { migrationsFolder: MIGRATIONS_FOLDER, onProgress }),
  ).catch(fail);
  progress.clear();
  const took = formatDuration(performance.now() - started);
  console.log(`Restored ${describeRows(rows)}, as of ${manifest.created_at}, in ${took}.`);
  if (upgrades.length > 0) console.log(`Upgraded it from Lastword ${manifest.app_version}: ${upgrades.join(", ")}.`);
  for (const advice of [...adviceOnKey(settings, manifest), ...adviceOnAccess(closed)]) console.log(advice);
}

function describeFailure(error: unknown): string {
  const { message, code } = safeError(error);
  return code ? `${message} (${code})` : message;
}

export function restoreCommand(program: Command): void {
  program
    .command("restore")
    .description("load a backup into an empty database, all or nothing")
    .argument("<file>", "a file from lastword backup, or - for standard input")
    .option("--check", "only check that the backup is whole; needs no database")
    .action(restore);
}
