import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { withoutIds, withoutLongIds } from "./ids";

const UUID = "0b9f6c1e-52d4-4a7e-9c31-7f20e8a1b3d5";

test.each([
  ["GET /orders/7", "GET /orders/*"],
  [`GET /users/${UUID}/orders/12/items`, "GET /users/*/orders/*/items"],
  ["GET /orders/ord_48213", "GET /orders/*"],
  ["GET /orders/A1042", "GET /orders/*"],
  ["GET /reports/17.pdf", "GET /reports/*"],
  ["GET /customers/cus_NffrFeUfNV2Hib", "GET /customers/*"],
  ["GET /users/ann@example.com", "GET /users/*"],
  ["GET /search?q=shoes&page=2", "GET /search"],
  ["POST http://10.0.0.7:8080/v1/ask", "POST http://*/v1/ask"],
  ["process order 7", "process order *"],
  ["ticket #482 (retry 2)", "ticket #* (retry *)"],
  ["job-4711", "job-*"],
  [`job-${UUID}.run`, "job-*.run"],
  ["import 2026-05-01T10:00:00Z", "import *"],
  ["batch_20261228T081944", "batch_*"],
  ["order449130", "order*"],
  ["connect 10.0.96.240", "connect *"],
  ["summarize-28024209-n2pwq", "summarize-*-*"],
  ["review a5b7520", "review *"],
  ["job -V1StGXR8_Z5jdHi6BmyT", "job *"],
  ["sync-job-Uakgb_J5m9g-0JDMbcJqL", "sync-job-*"],
  [`run/app.tasks.summarize[${UUID}]`, "run/app.tasks.summarize[*]"],
  ["run 01ARZ3NDEKTSV4RRFFQ69G5FAV", "run *"],
])("%s is %s", (name, kept) => {
  expect(withoutIds(name)).toBe(kept);
  expect(withoutIds(kept)).toBe(kept);
});

test.each([
  "POST /v1/chat/completions",
  "GET /v1beta1/oauth2/s3/2.0/i18n",
  "GET /orders/:id/{line2}/<int:page>/[slug]",
  "POST /v1/models/gemini-2.5-flash:generateContent",
  "shop.v2.CheckoutService/GetOAuth2Token",
  "POST /api/getAWSAccountByID",
  "convertUtf8ToBase64String",
  "ai.generateText",
  "text2sql",
  "run/app.tasks.sync_30_days",
  "acme.v1.Tax/Extract1099",
  "audit iso27001",
  "WebSearchTool20250305",
  "eval Qwen2-VL-7B-Instruct-AWQ",
  "getUserByIdV2",
  "POST /jobs/SUMMARIZE_DOCUMENT_V2",
  "tier-2 triage",
  "eval gpt-4o and llama-3.1-70b",
  "withheld-3fa9c2d1e07b",
])("%s has no id", (name) => {
  expect(withoutIds(name)).toBe(name);
});

test.each([
  ["hex", 8, 1],
  ["hex", 24, 1],
  ["base64url", 21, 0.98],
] as const)("%s ids of %i characters in a path are found", (encoding, length, share) => {
  const ids = Array.from({ length: 2000 }, (_, n) => createHash("sha256").update(`${n}`).digest(encoding));
  const found = ids.filter((id) => withoutIds(`GET /a/${id.slice(0, length)}`) === "GET /a/*");
  expect(found.length / ids.length).toBeGreaterThanOrEqual(share);
});

test("a chosen name loses only what cannot be meant", () => {
  for (const name of ["agent 12", "analyst-2026", "judge claude-sonnet-4-20250514", "judge gpt-4o-2024-08-06"])
    expect(withoutLongIds(name)).toBe(name);
  for (const id of [UUID, "48213", "9f3c2a71", "2026-05-01T10:00:00.123Z"])
    expect(withoutLongIds(`worker-${id}`)).toBe("worker-*");
});
