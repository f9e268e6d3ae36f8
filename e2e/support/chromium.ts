import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "@playwright/test";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** CHROMIUM_PATH, else a working Chromium on PATH, else the one Playwright installed. */
export function findChromium(): string | undefined {
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  const directories = (process.env.PATH ?? "").split(path.delimiter);
  const onPath = NAMES.flatMap((name) => directories.map((directory) => path.join(directory, name)));
  // Ubuntu has a `chromium-browser` that only says to install a snap.
  const working = onPath.find((file) => existsSync(file) && spawnSync(file, ["--version"]).status === 0);
  return working ?? [chromium.executablePath()].find((file) => existsSync(file));
}
