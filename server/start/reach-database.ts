import { checkServer } from "@/db/core/check-server";
import { connect, type Database } from "@/db/core/connect";
import { checkUrl, invalidUrl, parametersOf, withParameters } from "@/db/core/database-url";
import { findSchema, quoted } from "@/db/core/find-schema";
import { errorCode, UserError } from "@/lib/base/user-error";
import { safeError } from "../runtime/safe-error";

const UNKNOWN_PARAMETER = "42704";

/** Connects to a server that can hold our data, with every connection bound to the one schema that does. */
export async function reachDatabase(url: string): Promise<Database> {
  checkUrl(url);
  const probe = parseAndConnect(url);
  try {
    await checkServer(probe.reader);
    return connect(withParameters(url, { search_path: quoted(await findSchema(probe.reader)) }));
  } catch (error) {
    // What follows an & in such a password is sent as a parameter, whose name the server's error repeats.
    if (errorCode(error) === UNKNOWN_PARAMETER && parametersOf(url).has("password")) {
      throw new UserError(
        "DATABASE_URL has a parameter that Postgres does not know. Percent-encode any & in its password.",
      );
    }
    const { host, port, database } = probe.reader.options;
    throw new UserError(`Cannot use the database at ${host}:${port}/${database}: ${safeError(error).message}`);
  } finally {
    await probe.close();
  }
}

function parseAndConnect(url: string): Database {
  try {
    return connect(url);
  } catch (error) {
    if (error instanceof Error && "syscall" in error) {
      throw new UserError(`Cannot read a certificate file that DATABASE_URL names: ${error.message}`);
    }
    throw invalidUrl();
  }
}
