import { expect, test } from "vitest";
import { readSettings } from "../runtime/settings";
import { mayScrape } from "./endpoint";

const TEAM = { PUBLIC_URL: "https://lastword.example.com" };
const METRICS_TOKEN = "a-token-for-the-scraper";

test.each([
  [{}, undefined, true],
  [TEAM, undefined, false],
  [TEAM, "Bearer ", false],
  [{ ...TEAM, METRICS_TOKEN }, undefined, false],
  [{ ...TEAM, METRICS_TOKEN }, `Bearer ${METRICS_TOKEN}x`, false],
  [{ ...TEAM, METRICS_TOKEN }, `bearer ${METRICS_TOKEN}`, true],
])("with the settings %j, the header %j may scrape: %s", (environment, authorization, allowed) => {
  expect(mayScrape({ headers: { authorization } }, readSettings(environment))).toBe(allowed);
});
