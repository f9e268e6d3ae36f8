import { type ServerResponse, STATUS_CODES } from "node:http";
import { answerEarly } from "./answer-early";

/** For what is answered in front of Next. */
export function sendProblem(response: ServerResponse, status: number, detail: string): void {
  const problem = JSON.stringify({ type: "about:blank", title: STATUS_CODES[status], status, detail });
  answerEarly(response, status, "application/problem+json", Buffer.from(problem));
}
