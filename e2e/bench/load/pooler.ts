// PgBouncer in transaction mode, as installed and when told to ignore the settings. Needs the pgbouncer program.
import { reachDatabase } from "@/server/start/reach-database";
import { EVERY_PARAMETER, startPgBouncer } from "../../support/pgbouncer";
import { figure } from "../scale/report";
import { withTarget } from "../scale/target";

await withTarget(async ({ db }) => {
  const { user, pass, host, port, database } = db.writer.options;
  for (const [name, ignored] of Object.entries({ "As installed": [], "Ignoring the settings": EVERY_PARAMETER })) {
    await using pooler = await startPgBouncer(`postgres://${user}:${pass}@${host}:${port}/${database}`, ignored);
    const result = await reachDatabase(pooler.url).then(
      (reached) => reached.close().then(() => "starts"),
      (error) => `refuses: ${error.message}`,
    );
    figure(`${name} (goal: refuses, with the remedy)`, result);
  }
});
