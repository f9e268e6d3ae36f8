// `npm run bench` runs every benchmark in this folder; `npm run bench -- NAME [OPTION…]` runs one.
import { runPrograms } from "./scale/programs";

runPrograms(import.meta.dirname, process.argv.slice(2, 3), process.argv.slice(3));
