import type { Command } from "commander";
import { buildPagesIfStale } from "../start/build-pages";

/** For `npm run build` and `npm pack`. An installed package has nothing to build. */
export function buildCommand(program: Command): void {
  program.command("build", { hidden: true }).action(() => buildPagesIfStale());
}
