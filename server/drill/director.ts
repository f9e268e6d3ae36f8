import { type Scene, turnFor } from "./drills";
import { linesFor } from "./lines";
import type { Answer, Turn } from "./provider/stand-in";
import type { Content } from "./provider/wire/wire";
import type { ModelRequest } from "./request";

/** Outlasts clients' own quick retries, so that the application gets the error, yet rewards one that backs off. */
const OUTAGE_MS = 8000;

export interface Exchange {
  request: ModelRequest;
  /** It got the scene's ending, and not a normal answer. */
  drilled: boolean;
  said: Content;
}

/** A scene, and the call of the normal run that it is played on. */
export interface Staging {
  scene: Scene;
  normal: Exchange[];
  target: number;
}

export interface Direction {
  staging?: Staging;
  /** The application's own tools may be called. */
  tools: boolean;
  answer?: string;
}

export const timesSent = (exchanges: Exchange[], { hash }: ModelRequest): number =>
  exchanges.filter(({ request }) => request.hash === hash).length;

/** Decides how each request of one run ends. */
export class Director {
  readonly exchanges: Exchange[] = [];
  #first?: { request: ModelRequest; at: number };

  constructor(private readonly direction: Direction) {}

  /** Calls made side by side arrive in any order, so the body is tried first. A prompt may hold the time, so the place counts too. */
  #isTarget({ normal, target }: Staging, request: ModelRequest): boolean {
    if (this.exchanges.length >= target) return true;
    if (normal[target]?.request.hash !== request.hash) return false;
    return timesSent(this.exchanges, request) === timesSent(normal.slice(0, target), request);
  }

  #drilledTurn(request: ModelRequest): Turn | undefined {
    const { staging } = this.direction;
    const turn = staging && turnFor(staging.scene, request);
    if (!turn) return undefined;
    if (!this.#first) {
      if (!this.#isTarget(staging, request)) return undefined;
      this.#first = { request, at: performance.now() };
      return turn;
    }
    const first = this.#first;
    const repeats = {
      never: false,
      unchanged: request.hash === first.request.hash,
      outage: request.model === first.request.model && performance.now() - first.at < OUTAGE_MS,
      with_tools: true,
    };
    return repeats[staging.scene.repeats] ? turn : undefined;
  }

  answer(request: ModelRequest): Answer {
    const { staging, tools, answer } = this.direction;
    const position = this.exchanges.length;
    const drilled = this.#drilledTurn(request);

    const { forced } = request;
    let turn = drilled ?? "stop";
    let tool =
      drilled && staging?.scene.needs === "tools" && request.tool ? { ...request.tool, isAnswer: false } : undefined;
    if (!tool && forced && (forced.inert || tools)) {
      tool = { ...forced, isAnswer: true };
      if (turn === "stop") turn = "tool_call";
      if (turn === "cut_off") turn = "cut_off_in_tool_call";
    }
    const said = linesFor(request, { turn, position, tool, answer });
    this.exchanges.push({ request, drilled: drilled !== undefined, said });
    return { api: request.api, streamed: request.streamed, turn, id: `drill${position + 1}`, said };
  }
}
