import type { Command } from "commander";
import { backupCommand } from "./backup";
import { buildCommand } from "./build";
import { checkCommand } from "./check";
import { distributeCommand } from "./distribute";
import { drillCommand } from "./drill";
import { importCommand } from "./import";
import { reclassifyCommand } from "./reclassify";
import { resetPasswordCommand } from "./reset-password";
import { restoreCommand } from "./restore";
import { startCommand } from "./start";

/** In the order of `--help`. A command that needs the database wraps its work in `withRuntime`. */
export const COMMANDS: ((program: Command) => void)[] = [
  startCommand,
  checkCommand,
  drillCommand,
  importCommand,
  backupCommand,
  restoreCommand,
  reclassifyCommand,
  distributeCommand,
  resetPasswordCommand,
  buildCommand,
];
