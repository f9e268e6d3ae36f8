// node --import lastword-sdk/register app.js
import { isDisabled } from "./export";
import { watchNodeStreams } from "./fetch/body";
import { endHeldCalls } from "./fetch/held";
import { watchedFetch } from "./fetch/hook";
import { shared } from "./shared";

if (!shared.preload && !isDisabled() && typeof globalThis.fetch === "function") {
  shared.preload = { endHeldCalls };
  globalThis.fetch = watchedFetch(globalThis.fetch);
  watchNodeStreams();
}
