// Runs before the tests, whose workers would otherwise install into one folder at once.
import { NEWEST_CLIENTS } from "../support/shell";
import { installNewest, lockLatest } from "./install";

if (NEWEST_CLIENTS) await lockLatest();
await installNewest();
