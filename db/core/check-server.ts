import { errorCode } from "@/lib/base/user-error";
import { type Sql, START_SETTINGS } from "./connect";

const OLDEST_MAJOR = 15;
const PROTOCOL_VIOLATION = "08P01";
const FEATURE_NOT_SUPPORTED = "0A000";

function behindPooler(fault: string): Error {
  return new Error(
    `it ${fault}, as a connection pooler such as PgBouncer does. Point DATABASE_URL at Postgres itself: hosts call that the direct or unpooled address.`,
  );
}

function explainRefusal(error: unknown): never {
  const isRefusal =
    [PROTOCOL_VIOLATION, FEATURE_NOT_SUPPORTED].includes(errorCode(error) ?? "") &&
    /startup parameter|options/i.test((error as Error).message);
  throw isRefusal ? behindPooler("refuses the settings that Lastword connects with") : error;
}

/** Throws unless the server answers, can hold our data, and has taken the connection's settings. */
export async function checkServer(sql: Sql): Promise<void> {
  // Not prepared: a pooler may hand each step of a prepared statement to another connection.
  const [server] = await sql<[{ major: number; encoding: string; taken: string }]>`
    select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding,
      (select coalesce(string_agg(name, ' '), '') from pg_settings where source in ('client', 'session')) as taken`
    .simple()
    .catch(explainRefusal);
  if (server.major < OLDEST_MAJOR) {
    throw new Error(`it runs Postgres ${server.major}, and Lastword needs ${OLDEST_MAJOR} or later`);
  }
  if (server.encoding !== "UTF8") throw new Error(`its encoding is ${server.encoding}, and Lastword needs UTF8`);
  const dropped = START_SETTINGS.find((name) => !server.taken.split(" ").includes(name));
  if (dropped) throw behindPooler(`drops settings that Lastword connects with (${dropped}, for one)`);
}
