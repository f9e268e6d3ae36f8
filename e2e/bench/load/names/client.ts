import { otlpJson, type TestSpan } from "@/testing/spans";
import type { BenchTarget } from "../../scale/target";

const SPANS_PER_REQUEST = 1000;

export function many(length: number, make: (n: number) => TestSpan | TestSpan[]): TestSpan[] {
  return Array.from({ length }, (_, n) => make(n)).flat();
}

/** Speaks to one project of the target. */
export function clientOf({ url }: BenchTarget, project: string) {
  async function ask(path: string, body?: string, method = body ? "POST" : "GET"): Promise<Response> {
    const address = new URL(path, url);
    address.searchParams.set("project", project);
    const headers = { "content-type": "application/json", "x-lastword-project": project };
    const response = await fetch(address, { method, headers, body });
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
    return response;
  }
  return {
    text: async (path: string) => (await ask(path)).text(),
    api: async (path: string, body?: object) => (await ask(`/api/v1/${path}`, body && JSON.stringify(body))).json(),
    patch: async (path: string, body: object) => (await ask(`/api/v1/${path}`, JSON.stringify(body), "PATCH")).json(),
    async send(spans: TestSpan[]): Promise<void> {
      for (let at = 0; at < spans.length; at += SPANS_PER_REQUEST)
        await (await ask("/v1/traces", otlpJson(spans.slice(at, at + SPANS_PER_REQUEST)))).arrayBuffer();
    },
  };
}
