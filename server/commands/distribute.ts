import { type Command, InvalidArgumentError } from "commander";
import { DEFAULT_SHARDS, distribute } from "@/db/core/distribute";
import { readSettings } from "../runtime/settings";
import { withRuntime } from "../start/with-runtime";

const MAX_SHARDS = 1024;

function parseShards(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_SHARDS) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${MAX_SHARDS}.`);
}

export function distributeCommand(program: Command): void {
  program
    .command("distribute")
    .description("shard the big tables by trace id over the workers of the Citus coordinator at DATABASE_URL")
    .option(
      "--shards <count>",
      "shards for each table, and so the most workers there can be",
      parseShards,
      DEFAULT_SHARDS,
    )
    .action(({ shards }: { shards: number }) =>
      withRuntime(readSettings(), async ({ db }) => {
        const { workers, changed } = await distribute(db, shards, (table) =>
          console.error(`Moving ${table} to the workers.`),
        );
        console.log(
          changed ? `Distributed in ${shards} shards over ${workers} workers.` : "The tables are distributed already.",
        );
      }),
    );
}
