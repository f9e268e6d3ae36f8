import { type APIRequestContext, expect } from "@playwright/test";

/** Fills the shared server's project `demo`, unless another test has. Its alert rules come last, so they show that it is whole. */
export async function loadDemo(request: APIRequestContext): Promise<void> {
  const rules = await request.get("/api/v1/alert-rules?project=demo");
  if (rules.ok() && (await rules.json()).alert_rules.length > 0) return;
  await expect(await request.post("/api/v1/demo", { timeout: 0 })).toBeOK();
}
