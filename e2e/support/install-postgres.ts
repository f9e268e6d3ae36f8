import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { findOtherPostgres, INSTALL_DIR, NPM_PACKAGE } from "./other-postgres";

const APT =
  "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends postgresql";
const CONDA = "micromamba create --yes --quiet --prefix ./conda --override-channels -c conda-forge postgresql=15";
// The last resort, a third party's build: from the packagers of the embedded one.
const NPM = [
  `npm install --prefix . --no-save --ignore-scripts --no-audit --no-fund ${NPM_PACKAGE}@15.18.0-beta.17`,
  `cd ${path.join("node_modules", NPM_PACKAGE)}`,
  "node scripts/hydrate-symlinks.js",
].join(" && ");

for (const command of process.getuid?.() === 0 ? [APT, CONDA, NPM] : [CONDA, NPM]) {
  if (findOtherPostgres()) break;
  console.log(`The backup test needs a second Postgres. Running: ${command}`);
  mkdirSync(INSTALL_DIR, { recursive: true });
  spawnSync(command, { shell: true, stdio: "inherit", cwd: INSTALL_DIR });
}
if (!findOtherPostgres()) {
  console.error(
    "Could not install a second Postgres. Install 15 or later, and set POSTGRES_BIN to the folder with initdb.",
  );
  process.exit(1);
}
