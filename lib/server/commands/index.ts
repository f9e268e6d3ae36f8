import type { Command } from "commander";
import { buildCommand } from "./build";
import { startCommand } from "./start";

/** In the order of `--help`. A command that needs the database wraps its work in `withRuntime`. */
export const COMMANDS: ((program: Command) => void)[] = [startCommand, buildCommand];
