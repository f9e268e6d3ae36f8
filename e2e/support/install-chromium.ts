import { findChromium } from "./chromium";
import { aptInstall, IS_ROOT, install } from "./install";

install({
  find: findChromium,
  // The system's package comes first where we may install it: it brings its libraries, and needs only the usual mirror.
  ways: IS_ROOT
    ? [aptInstall("chromium"), "playwright install --with-deps --no-shell chromium"]
    : ["playwright install --no-shell chromium"],
  whenMissing: "No Chromium found.",
  whenFailed: "Could not install Chromium. Install it with your package manager, or set CHROMIUM_PATH.",
});
