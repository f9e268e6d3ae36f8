import type { Sql } from "./connect";

const OLDEST_MAJOR = 15;

/** Throws unless the server answers and can hold our data. */
export async function checkServer(sql: Sql): Promise<void> {
  const [server] = await sql<[{ major: number; encoding: string }]>`
    select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding`;
  if (server.major < OLDEST_MAJOR) {
    throw new Error(`it runs Postgres ${server.major}, and Lastword needs ${OLDEST_MAJOR} or later`);
  }
  if (server.encoding !== "UTF8") throw new Error(`its encoding is ${server.encoding}, and Lastword needs UTF8`);
}
