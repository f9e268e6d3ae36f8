import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { isObject } from "@/lib/base/values";
import { STAND_IN_PATH } from "@/lib/setup/snippets";
import { apiAt, sendAnswer } from "../drill/provider/stand-in";
import { readRequest } from "../drill/request";
import { sendProblem } from "./send-problem";

const MAX_BODY_KIB = 256;

/** Each word counts as a token. */
const ANSWER = (
  "Tides rise and fall because the Moon pulls harder on the near side of the Earth than on the far side. " +
  "That stretches the oceans into two bulges, and most coasts pass through both each day."
).split(" ");

export function isStandInPath(path: string): boolean {
  return path.startsWith(`${STAND_IN_PATH}/`);
}

/** Lets a newcomer with no provider key see a truncated call and fix it: one fixed answer, which obeys the output limit. */
export async function answerAsModel(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const path = request.url ?? "";
  const api = request.method === "POST" && apiAt(path);
  if (!api)
    return sendProblem(
      response,
      404,
      "The stand-in answers only a model call, such as POST /stand-in/v1/chat/completions.",
    );
  if (!(Number(request.headers["content-length"]) <= MAX_BODY_KIB * 1024))
    return sendProblem(response, 413, `The stand-in needs a Content-Length of at most ${MAX_BODY_KIB} KiB.`);
  const body = await json(request).catch(() => null);
  if (!isObject(body)) return sendProblem(response, 400, "The body must be a JSON object.");
  const { streamed, model, limit = ANSWER.length } = readRequest(api, path, body);
  const text = ANSWER.slice(0, limit).join(" ");
  sendAnswer(response, {
    api,
    streamed,
    turn: limit < ANSWER.length ? "cut_off" : "stop",
    id: randomUUID(),
    said: { text, limit, tokens: ANSWER.length, model, refusal: "", tool: "", arguments: {}, note: "" },
  });
}
