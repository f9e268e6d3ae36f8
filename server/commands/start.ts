import { type Command, Option } from "commander";
import { readSettings } from "../runtime/settings";
import { type ServeOptions, serve } from "../start/serve";

export function startCommand(program: Command): void {
  program
    .command("start", { isDefault: true })
    .description("run the dashboard and take in spans (the default command)")
    .option("--demo", "fill a separate demo project with two days of traffic, and keep a trickle coming")
    .addOption(new Option("--dev", "compile pages on demand").hideHelp())
    .allowExcessArguments()
    .action((options: ServeOptions, { args: [stray] }: Command) => {
      // Being the default command, this one also receives a mistyped command's name.
      if (stray) program.error(`error: unknown command '${stray}'`);
      return serve(readSettings(), options);
    });
}
