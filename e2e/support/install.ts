// Makes sure of the programs that the browser tests need, named by their Debian packages.
import { spawnSync } from "node:child_process";
import { findChromium } from "./chromium";
import { findNginx } from "./nginx";
import { findOtherPostgres } from "./other-postgres";
import { findPgBouncer } from "./pgbouncer";
import { findPromtool, UNPACK_PROMTOOL } from "./promtool";

const PROGRAMS: Record<string, { find(): unknown; advice: string; install?: string }> = {
  chromium: {
    find: findChromium,
    advice: "The tests need Chromium. Install it, or run `npx playwright install chromium`, or set CHROMIUM_PATH.",
  },
  postgresql: {
    find: findOtherPostgres,
    advice: "The tests need a second Postgres. Install 15 or later, and set POSTGRES_BIN to the folder with initdb.",
  },
  nginx: { find: findNginx, advice: "The tests need nginx 1.19.5 or later, as a TLS proxy. Install it." },
  pgbouncer: { find: findPgBouncer, advice: "The tests need PgBouncer, as a pooler to be refused. Install it." },
  promtool: {
    find: findPromtool,
    install: UNPACK_PROMTOOL,
    advice: "The tests need promtool, which comes with Prometheus, to check the metrics and rules. Install it.",
  },
  openssl: {
    find: () => spawnSync("openssl", ["version"]).status === 0,
    advice: "The tests need the openssl command, to make certificates. Install it.",
  },
};

for (const [name, { find, advice, install }] of Object.entries(PROGRAMS)) {
  if (!process.argv.includes(name) || find()) continue;
  if (process.getuid?.() === 0) {
    const command = `apt-get update -qq && ${install ?? `apt-get install -y -qq --no-install-recommends ${name}`}`;
    console.log(`Running: ${command}`);
    spawnSync(command, { shell: true, stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });
  }
  if (find()) continue;
  console.error(advice);
  process.exitCode = 1;
}
