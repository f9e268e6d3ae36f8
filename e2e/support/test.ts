import { randomBytes } from "node:crypto";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { otlpJson, type TestSpan } from "@/testing/spans";

export { call, span, type TestSpan } from "@/testing/spans";
export { expect };

export interface ServedProject {
  slug: string;
  /** Sends spans through the real OTLP endpoint. They are in the list at once, and in the counts within seconds. */
  send(spans: TestSpan[]): Promise<void>;
  /** A page's or an API route's address within this project. */
  url(path: string): string;
}

/** Each test that asks for `project` gets a new, empty one, so tests share a server and nothing else. */
export const test = base.extend<{ project: ServedProject }>({
  project: async ({ request, baseURL }, use) => {
    const slug = `test-${randomBytes(6).toString("hex")}`;
    const send = async (spans: TestSpan[]): Promise<void> => {
      const headers = { "content-type": "application/json", "x-lastword-project": slug };
      const response = await request.post("/v1/traces", { headers, data: otlpJson(spans) });
      await expect(response).toBeOK();
      expect((await response.json()).partialSuccess?.errorMessage).toBeFalsy();
    };
    const url = (path: string): string => {
      const address = new URL(path, baseURL);
      address.searchParams.set("project", slug);
      return address.href;
    };
    // The first request that names a project creates it.
    await send([]);
    await use({ slug, send, url });
  },
});

/** Fails on axe's serious and critical findings, and names the elements. */
export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}
