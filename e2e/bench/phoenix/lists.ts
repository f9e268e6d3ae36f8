import type { TimeWindow } from "@/lib/base/time";
import type { Question } from "./questions";

export interface Page {
  traceIds: string[];
  next: string | null;
}

export interface PageRequest {
  question: Question;
  window: TimeWindow;
  limit: number;
  cursor?: string;
}

/** One way to ask for the newest matches. It gives null for a filter that it cannot express. */
export type Lister = (url: string, request: PageRequest) => Promise<Page> | null;

async function getJson(address: string, init?: RequestInit) {
  const response = await fetch(address, init);
  if (!response.ok) throw new Error(`${address} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

function query(parameters: Record<string, string | number | Date | undefined>): string {
  const given = Object.entries(parameters).filter(([, value]) => value);
  return String(
    new URLSearchParams(given.map(([key, value]) => [key, value instanceof Date ? value.toISOString() : `${value}`])),
  );
}

function restQuery({ window, limit, cursor }: PageRequest): string {
  return query({ start_time: window.from, end_time: window.to, sort: "start_time", limit, cursor });
}

/** The columns that Lastword's rows have too. Phoenix's own pages ask for much more. */
const SPANS_QUERY = `query ($range: TimeRange, $condition: String, $limit: Int!, $cursor: String) {
  getProjectByName(name: "default") {
    spans(first: $limit, after: $cursor, timeRange: $range, filterCondition: $condition, sort: {col: startTime, dir: desc}) {
      edges { node { name startTime latencyMs statusCode cumulativeTokenCountTotal context { traceId } } }
      pageInfo { endCursor hasNextPage }
    }
  }
}`;

export const LASTWORD_LISTS: Record<string, Lister> = {
  API: async (url, { question, window, limit, cursor }) => {
    const body = await getJson(`${url}/api/v1/traces?${question.lastword}&${query({ ...window, limit, cursor })}`);
    return { traceIds: body.traces.map((trace) => trace.trace_id), next: body.next_cursor };
  },
};

export const PHOENIX_LISTS: Record<string, Lister> = {
  GraphQL: async (url, { question, window, limit, cursor }) => {
    const variables = {
      range: { start: window.from, end: window.to },
      condition: question.spanCondition,
      limit,
      cursor,
    };
    const { data, errors } = await getJson(`${url}/graphql`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ query: SPANS_QUERY, variables }),
    });
    if (errors) throw new Error(`${question.spanCondition}: ${errors[0].message}`);
    const { edges, pageInfo } = data.getProjectByName.spans;
    return {
      traceIds: edges.map(({ node }) => node.context.traceId),
      next: pageInfo.hasNextPage ? pageInfo.endCursor : null,
    };
  },
  "REST spans": async (url, request) => {
    const body = await getJson(
      `${url}/v1/projects/default/spans?${request.question.spanParameters}&${restQuery(request)}`,
    );
    return { traceIds: body.data.map((span) => span.context.trace_id), next: body.next_cursor };
  },
  "REST traces": (url, request) => {
    const filter = request.question.traceCondition;
    if (filter === undefined) return null;
    return getJson(`${url}/v1/projects/default/traces?${query({ filter })}&${restQuery(request)}`).then((body) => ({
      traceIds: body.data.map((trace) => trace.trace_id),
      next: body.next_cursor,
    }));
  },
};
