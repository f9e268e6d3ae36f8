import { mkdirSync } from "node:fs";
import path from "node:path";
import { aptInstall, IS_ROOT, install } from "./install";
import { findOtherPostgres, INSTALL_DIR, NPM_PACKAGE } from "./other-postgres";

const CONDA = "micromamba create --yes --quiet --prefix ./conda --override-channels -c conda-forge postgresql=15";
// The last resort, a third party's build: from the packagers of the embedded one.
const NPM = [
  `npm install --prefix . --no-save --ignore-scripts --no-audit --no-fund ${NPM_PACKAGE}@15.18.0-beta.17`,
  `cd ${path.join("node_modules", NPM_PACKAGE)}`,
  "node scripts/hydrate-symlinks.js",
].join(" && ");

mkdirSync(INSTALL_DIR, { recursive: true });
install({
  find: findOtherPostgres,
  ways: IS_ROOT ? [aptInstall("postgresql"), CONDA, NPM] : [CONDA, NPM],
  cwd: INSTALL_DIR,
  whenMissing: "The backup test needs a second Postgres.",
  whenFailed:
    "Could not install a second Postgres. Install 15 or later, and set POSTGRES_BIN to the folder with initdb.",
});
