// Traffic that is not tidy. `npm run bench -- load [CASE…]` runs the programs in ./load.
import path from "node:path";
import { runPrograms } from "./scale/programs";

runPrograms(path.join(import.meta.dirname, "load"), process.argv.slice(2));
