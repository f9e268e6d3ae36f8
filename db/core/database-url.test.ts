import postgres from "postgres";
import { expect, test } from "vitest";
import { checkUrl, preferringTls, withParameters } from "./database-url";

// The driver connects at its first query, so these only parse.
const optionsOf = (url) => postgres(url).options;

test.each([
  "postgres://me:top/secret@db/app",
  "postgres://me:1234/secret@db/app",
  "postgres://me:/secret@db/app",
  "postgres://me:top?secret@db/app",
  "postgres://me:1234?top=secret@db/app",
  "postgres://me:top@se/cret@db/app",
  "postgres://me:top/se#cret@db/app",
  "postgres://me:secret/app",
])("%s is refused without being repeated", (url) => {
  expect(() => checkUrl(url)).toThrow(
    /^DATABASE_URL is not a valid URL\. Percent-encode any [^a-z]+or % in its password\.$/,
  );
});

test.each([
  "postgres://me:top%2Fsecret@db:5432/app",
  "postgres://me@corp:p@ss#1@db/app",
  "postgresql://me@one:5432,[::1]:5433/app?target_session_attrs=primary",
  "postgres:///app?host=/var/run/postgresql&user=me@corp&password=p@ss%26",
  "postgres://db?options=-c%20work_mem%3D8MB",
])("%s is taken, and means the same with a parameter added", (url) => {
  checkUrl(url);
  const { host, port, path, user, pass, database, connection } = optionsOf(url);
  const expected = { host, port, path, user, pass, database, connection: { ...connection, jit: "off" } };
  expect(optionsOf(withParameters(url, { jit: "off" }))).toMatchObject(expected);
});

test.each([
  ["", "prefer"],
  ["?sslmode=", "prefer"],
  ["?sslmode=disable", false],
  ["?sslmode=verify-full", "verify-full"],
  ["?sslrootcert=system", "verify-full"],
])("with the query %j, TLS is %s", (query, ssl) => {
  expect(optionsOf(preferringTls(`postgres://db/app${query}`, {})).ssl).toBe(ssl);
});

test("PGSSLMODE is left to the driver", () => {
  expect(preferringTls("postgres://db/app", { PGSSLMODE: "verify-full" })).toBe("postgres://db/app");
});
