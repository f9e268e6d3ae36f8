import { hasServerAdmin } from "@/db/access/users";
import type { Runtime } from "../runtime";
import { issueLink } from "./links";

/** The link that creates the first admin, while a team server has none. */
export async function setupLink(runtime: Runtime): Promise<string | null> {
  if (runtime.settings.mode === "local" || (await hasServerAdmin(runtime.db.orm))) return null;
  return (await issueLink(runtime, { kind: "setup" })).url;
}

/** Settings that work, but leave less protection than whoever runs the server may think. */
export async function warnOfExposure({ db, settings, log }: Runtime): Promise<void> {
  if (settings.mode === "team") {
    if (settings.publicUrl.startsWith("https:")) return;
    log.warn("PUBLIC_URL is not https, so passwords, cookies and keys cross the network unencrypted.");
  } else if (settings.oidc || (await hasServerAdmin(db.orm))) {
    log.warn("Accounts are set up, but local mode asks nobody to sign in. Set PUBLIC_URL to run in team mode.");
  }
}
