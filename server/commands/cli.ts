import { Command } from "commander";
import { description, version } from "@/package.json";
import { COMMANDS } from ".";
import { runAndExit } from "./run";

const SETTINGS_HELP = `
To look around first: lastword --demo

Settings are environment variables:
  PORT            pages, API and OTLP/HTTP (default 4318)
  HOST            the address to listen on (default loopback)
  GRPC_PORT       OTLP/gRPC, or "off" (default 4317)
  DATABASE_URL    Postgres 15 or later (default: the embedded one)
  DATA_DIR        where the embedded database lives
  PUBLIC_URL      the base of links (default http://localhost:PORT)
  RETENTION_DAYS  0 keeps everything (default: the last value set, at first 30)

docs/reference/configuration.md has them all.`;

const program = new Command("lastword")
  .description(description)
  .version(version, "-v, --version")
  .showHelpAfterError("Run lastword --help for the commands and options.")
  .addHelpText("after", SETTINGS_HELP);
for (const register of COMMANDS) register(program);

await runAndExit(() => program.parseAsync());
