import type { Command } from "commander";
import { insertAuditEvent } from "@/db/access/audit";
import { findAccount } from "@/db/access/users";
import { UserError } from "@/lib/base/user-error";
import { COMMAND_LINE, issueLink } from "../auth/links";
import type { Runtime } from "../runtime/runtime";
import { readSettings } from "../runtime/settings";
import { withRuntime } from "../start/with-runtime";

async function printResetLink(runtime: Runtime, email: string): Promise<void> {
  if (!(await findAccount(runtime.db, { email }))) {
    throw new UserError(`No account has the email ${email}. Use the server's DATABASE_URL or DATA_DIR.`);
  }
  const action = "Create a password reset link";
  const { url } = await runtime.db.audited.run(
    () => issueLink(runtime, { kind: "reset", email }),
    (sql) => insertAuditEvent(runtime.db, { actorKind: "command", actor: COMMAND_LINE, action, subject: email }, sql),
  );
  console.error(`This link sets a new password for ${email}. It works once, for an hour.`);
  if (runtime.settings.mode === "local")
    console.error("PUBLIC_URL is not set here: put the server's address in the link.");
  console.log(url);
}

export function resetPasswordCommand(program: Command): void {
  program
    .command("reset-password")
    .description("print a one-time link that sets a new password for an account")
    .argument("<email>")
    .action((email: string) =>
      withRuntime(readSettings(), (runtime) => printResetLink(runtime, email.trim().toLowerCase())),
    );
}
