import type { APIRequestContext } from "@playwright/test";
import type { ServedProject } from "../support/test";

export interface ApiSpan {
  span_id: string;
  parent_span_id: string | null;
  name: string;
  is_call: boolean;
  marks: string[];
  chips: string[];
  cause: string | null;
  mishandlings: { mark: string; other_span_id: string }[];
  outcome: Record<string, unknown>;
  attributes: Record<string, unknown>;
}

export async function tracesOf(
  request: APIRequestContext,
  project: ServedProject,
): Promise<{ trace_id: string; name: string; ending: string | null; marks: string[]; spans: ApiSpan[] }[]> {
  const { traces } = await (await request.get(project.url("/api/v1/traces?limit=500"))).json();
  const whole = async ({ trace_id }: { trace_id: string }) =>
    (await request.get(project.url(`/api/v1/traces/${trace_id}`))).json();
  return Promise.all(traces.map(whole));
}
