// Lints all Python in the repository.
import { ROOT } from "../support/command";
import { shell } from "../support/shell";
import { environmentFor } from "./environment";

process.stdout.write(await shell("ruff check . && ruff format --check .", ROOT, await environmentFor("lint")));
