import { Command } from "commander";
import { checkCommand } from "./check";

/** `lastword check` has a bundle of its own, which starts without loading the server or its packages. */
export async function main(): Promise<void> {
  const program = new Command("lastword").showHelpAfterError("Run lastword check --help for the options.");
  checkCommand(program);
  await program.parseAsync();
}
