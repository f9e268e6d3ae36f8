import { existsSync } from "node:fs";
import path from "node:path";

// This module runs from server in tests and from the bundle in dist otherwise.
function findRoot(directory: string): string {
  return existsSync(path.join(directory, "package.json")) ? directory : findRoot(path.dirname(directory));
}

/** The checkout, or the installed package. Not for code that Next bundles. */
export const PACKAGE_ROOT: string = findRoot(import.meta.dirname);
