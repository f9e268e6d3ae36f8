import { encodeRequest, makeTrace } from "../../scale/traffic";

/** A little over the mean of a made-up span, so that a run's last one has just ended. */
const MS_A_SPAN = 500;

/** Agent runs whose roots never come, sent a few spans at a time. */
export class OpenRuns {
  private readonly unsent: Buffer[][];

  constructor(count: number, length: number) {
    const startMs = Date.now() - length * MS_A_SPAN - 20_000;
    this.unsent = Array.from({ length: count }, () => makeTrace(0, startMs, { children: length }).slice(0, -1));
  }

  /** One request with the next spans of every run. */
  together(spans: number): Uint8Array {
    const next = this.unsent.flatMap((run) => run.splice(0, spans));
    return encodeRequest(0, Date.now(), next);
  }

  /** The same as a request for each run. */
  *apart(spans: number): Generator<Uint8Array> {
    for (const run of this.unsent) yield encodeRequest(0, Date.now(), run.splice(0, spans));
  }
}
