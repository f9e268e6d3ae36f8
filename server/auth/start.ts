import { setTimeout as sleep } from "node:timers/promises";
import { hasAccounts, hasServerAdmin } from "@/db/access/users";
import { UserError } from "@/lib/base/user-error";
import type { Runtime } from "../runtime/runtime";
import { issueLink } from "./links";

const ACCOUNTS_CHECK_MS = 1000;

/** The link that creates the first admin, while a team server has none. */
export async function setupLink(runtime: Runtime): Promise<string | null> {
  if (runtime.settings.mode === "local" || (await hasServerAdmin(runtime.db.orm))) return null;
  return (await issueLink(runtime, { kind: "setup" })).url;
}

/** Settings that work, but leave less protection than whoever runs the server may think. */
export function warnOfExposure({ settings, log }: Runtime): void {
  if (settings.mode === "team" && !settings.publicUrl.startsWith("https:")) {
    log.warn("PUBLIC_URL is not https, so passwords, cookies and keys cross the network unencrypted.");
  } else if (settings.mode === "local" && settings.oidc) {
    log.warn("Single sign-on is set up, but local mode asks nobody to sign in. Set PUBLIC_URL to run in team mode.");
  }
}

/** Local mode would hand a team's data, with every right, to whoever reaches the port. */
export async function refuseTeamDatabase({ db, settings }: Runtime): Promise<void> {
  if (settings.mode === "team" || !(await hasAccounts(db))) return;
  throw new UserError(
    "This database has accounts, so it does not open in local mode, which has no sign-in. " +
      "Set PUBLIC_URL to the address that people open, such as https://lastword.example.com, " +
      "or HOST=0.0.0.0 to listen on every interface and sign in at localhost.",
  );
}

/** Throws once a restore or another copy has made the database a team's. */
export async function watchForAccounts(runtime: Runtime, stopping: AbortSignal): Promise<void> {
  while (!stopping.aborted) {
    await sleep(ACCOUNTS_CHECK_MS, undefined, { ref: false });
    await refuseTeamDatabase(runtime).catch((error: unknown) => {
      // A database that is away is reported elsewhere.
      if (error instanceof UserError) throw error;
    });
  }
}
