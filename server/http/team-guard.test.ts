import { expect, test } from "vitest";
import { teamRefusal } from "./team-guard";

const refusal = (headers, method = "POST") =>
  teamRefusal({ method, headers: { host: "lastword:4318", ...headers } }, "https://traces.example.com");

test.each([
  {},
  { origin: "https://traces.example.com" },
  { origin: "https://alias.example.com", host: "alias.example.com" },
])("takes a write with %j", (headers) => expect(refusal(headers)).toBeNull());

test.each([
  { origin: "https://wiki.example.com" },
  { origin: "https://traces.example.com:8443" },
  { origin: "http://traces.example.com", host: "traces.example.com" },
  { origin: "null" },
  { "sec-fetch-site": "same-site" },
])("refuses a write with %j", (headers) => expect(refusal(headers)).toMatch(/another Origin/));

test("a link from another site opens", () => expect(refusal({ "sec-fetch-site": "cross-site" }, "GET")).toBeNull());
