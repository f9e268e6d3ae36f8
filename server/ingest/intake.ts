import type { Database } from "@/db/core/connect";
import { findContentPolicy } from "@/db/ingest/content-policy";
import { recordRejections } from "@/db/ingest/rejections";
import type { IncomingSpan } from "@/db/ingest/span-rows";
import { type IncomingLog, storeLogs } from "@/db/ingest/store-logs";
import { storeSpans } from "@/db/ingest/store-spans";
import { type Project, retentionStart } from "@/lib/model/project";
import { MAX_CLOCK_SKEW_MS } from "@/lib/model/time-range";
import { type Decoding, logsIn, spansIn } from "@/lib/otlp/decode";
import { addRejections, countRejection, describeRejections, Rejection, type RejectionCounts } from "@/lib/otlp/errors";
import { PIECE_BYTES, PIECE_RECORDS, type Piece } from "@/lib/otlp/splitter";
import type { OtlpLog, OtlpSpan, Signal } from "@/lib/otlp/types";
import { countRejected, countStored } from "../metrics/ingest";
import { Pace } from "./pace";
import { readIncomingLog, spanReader } from "./read-records";
import type { RecentCalls } from "./recent-calls";
import { Refusal } from "./refusal";

export interface IngestResult {
  stored: number;
  duplicate: number;
  rejected: number;
  rejections: RejectionCounts;
  /** For the sender: why records were rejected, or a warning. Empty on a full success. */
  message: string;
}

/** Records that the caller has decoded, and checked against the retention, with the count of those that it rejected. */
export interface Checked {
  spans: OtlpSpan[];
  logs: OtlpLog[];
  rejections: RejectionCounts;
}

/** Little is left of a piece of long prompts, so several share a commit. A kept name may still hold the text that it was cut from. */
const MAX_PIECES_A_COMMIT = 8;

/** Stores the pieces of one request, and adds up what became of their records. */
export class Intake {
  private stored = 0;
  private duplicate = 0;
  private readonly rejections: RejectionCounts = {};
  private readonly spans: IncomingSpan[] = [];
  private readonly logs: IncomingLog[] = [];
  private piecesWaiting = 0;

  constructor(
    private readonly db: Database,
    private readonly checkDisk: () => Promise<void>,
    private readonly recentCalls: RecentCalls,
    private readonly project: Project,
    readonly signal: Signal,
    private readonly arrival?: Date,
  ) {}

  /** Commits when enough has been read. What is left waits for the next piece, or for `commit`. */
  async read(source: Piece | Checked): Promise<void> {
    const { db, project } = this;
    await this.checkDisk();
    const policy = await findContentPolicy(db, project.id);
    if (!policy) throw new Refusal("bad_request", `The project ${project.slug} has been deleted.`);
    if (this.signal === "logs") {
      const logs = "logs" in source ? source.logs : logsIn(source);
      await this.readInto(this.logs, logs, (log) => readIncomingLog(log, policy));
    } else {
      const now = new Date();
      const limits = { oldestUs: +retentionStart(project, now) * 1000, newestUs: (+now + MAX_CLOCK_SKEW_MS) * 1000 };
      const spans = "spans" in source ? source.spans : spansIn(source, limits);
      if ("rejections" in source) addRejections(this.rejections, source.rejections);
      await this.readInto(this.spans, spans, spanReader(project.id, policy, this.arrival ?? now));
    }
    const keptBytes = this.spans.reduce((total, { row }) => total + row.details.length, 0);
    // Content never waits, so that none is stored long after capture was turned off.
    if (policy.captureContent || keptBytes > PIECE_BYTES / 2 || ++this.piecesWaiting === MAX_PIECES_A_COMMIT)
      await this.commit();
  }

  async commit(): Promise<void> {
    const [spans, logs] = [this.spans.splice(0), this.logs.splice(0)];
    this.piecesWaiting = 0;
    if (spans.length > 0) {
      const { stored, overLimit } = await storeSpans(this.db, this.project.id, spans);
      if (overLimit > 0) countRejection(this.rejections, "trace_too_long", overLimit);
      const echoes = this.recentCalls.add(this.project.id, spans);
      if (echoes.length > 0) await storeLogs(this.db, this.project.id, echoes);
      this.count(stored, spans.length - stored - overLimit);
    }
    if (logs.length > 0) {
      const stored = await storeLogs(this.db, this.project.id, logs);
      this.count(stored, logs.length - stored);
    }
  }

  /** Rejections are counted only now: a request that fails half-way is sent again, with the same ones. */
  async finish(warning = ""): Promise<IngestResult> {
    const { db, project, signal, stored, duplicate, rejections } = this;
    await recordRejections(db, project.id, rejections, new Date());
    const rejected = Object.values(rejections).reduce((total, count) => total + count, 0);
    countRejected(project.slug, signal, rejected, rejections);
    return { stored, duplicate, rejected, rejections, message: describeRejections(rejections) || warning };
  }

  /** Each record is read as soon as it is decoded, so that its content is garbage before it can grow old. */
  private async readInto<Sent, Read>(
    batch: Read[],
    records: Decoding<Sent>,
    read: (sent: Sent) => Read | null,
  ): Promise<void> {
    let pace = new Pace();
    for (const record of records) {
      if (record instanceof Rejection) countRejection(this.rejections, record.reason);
      else {
        const incoming = record && read(record);
        if (incoming && batch.push(incoming) === PIECE_RECORDS) {
          await this.commit();
          pace = new Pace();
        }
      }
      if (pace.isDue) await pace.giveWay();
    }
  }

  private count(stored: number, duplicate: number): void {
    this.stored += stored;
    this.duplicate += duplicate;
    countStored(this.project.slug, this.signal, stored, duplicate);
  }
}
