import { spawnSync } from "node:child_process";
import { findChromium } from "./chromium";

const isRoot = process.getuid?.() === 0;
const APT =
  "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium";
// The system's package comes first where we may install it: it brings its libraries, and needs only the usual mirror.
const WAYS = isRoot
  ? [APT, "playwright install --with-deps --no-shell chromium"]
  : ["playwright install --no-shell chromium"];

for (const command of WAYS) {
  if (findChromium()) break;
  console.log(`No Chromium found. Running: ${command}`);
  spawnSync(command, { shell: true, stdio: "inherit" });
}
if (!findChromium()) {
  console.error("Could not install Chromium. Install it with your package manager, or set CHROMIUM_PATH.");
  process.exit(1);
}
