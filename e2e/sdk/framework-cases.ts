// The clients' own cases, as far as a framework lets an application meet them.
import { CASES, type DriverName } from "./matrix";

const CLIENTS = {
  "langchain-chat": "chat",
  "langchain-responses": "responses",
  "langchain-anthropic": "anthropic",
  "langchain-gemini": "gemini",
  "agents-chat": "chat",
  "agents-responses": "responses",
} as const satisfies Record<string, DriverName>;

export type Framework = keyof typeof CLIENTS;

/** The bare clients cover what an application does to a call, and retries. */
export const FRAMEWORK_CASES = (Object.keys(CLIENTS) as Framework[]).flatMap((framework) =>
  CASES.filter(({ driver }) => driver.replace(/-stream$/, "") === CLIENTS[framework])
    .filter(({ application, turns, scenario }) => !application && turns.length === 1 && scenario !== "reset")
    .map(({ scenario, turns, streams, outcome: { attempt, ...outcome } }) => ({
      name: `${framework}.${scenario}${streams ? ".stream" : ""}`,
      framework,
      streams,
      // A framework that goes on gets an answer, and one that tries again gets the same.
      turns: "http_status" in outcome ? turns : [...turns, "stop" as const],
      outcome,
    })),
);
