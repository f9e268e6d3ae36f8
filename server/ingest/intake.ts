import type { Database } from "@/db/core/connect";
import { findContentPolicy } from "@/db/ingest/content-policy";
import { recordRejections } from "@/db/ingest/rejections";
import type { IncomingSpan } from "@/db/ingest/span-rows";
import { type IncomingLog, storeLogs } from "@/db/ingest/store-logs";
import { storeSpans } from "@/db/ingest/store-spans";
import { type Project, retentionStart } from "@/lib/model/project";
import { MAX_CLOCK_SKEW_MS } from "@/lib/model/time-range";
import { type Decoding, logsIn, type Parsed, spansIn } from "@/lib/otlp/decode";
import { countRejection, describeRejections, Rejection, type RejectionCounts } from "@/lib/otlp/errors";
import { PIECE_RECORDS, type Piece } from "@/lib/otlp/splitter";
import type { Signal } from "@/lib/otlp/types";
import { countRejected, countStored } from "../metrics/ingest";
import { Pace } from "./pace";
import { readIncomingLog, spanReader } from "./read-records";
import { Refusal } from "./refusal";

export interface IngestResult {
  stored: number;
  duplicate: number;
  rejected: number;
  rejections: RejectionCounts;
  /** For the sender: why records were rejected, or a warning. Empty on a full success. */
  message: string;
}

/** Stores the pieces of one request, and adds up what became of their records. */
export class Intake {
  private stored = 0;
  private duplicate = 0;
  private readonly rejections: RejectionCounts = {};

  constructor(
    private readonly db: Database,
    private readonly project: Project,
    readonly signal: Signal,
    private readonly arrival?: Date,
  ) {}

  async store(source: Piece | Parsed): Promise<void> {
    const { db, project } = this;
    const policy = await findContentPolicy(db, project.id);
    if (!policy) throw new Refusal("bad_request", `The project ${project.slug} has been deleted.`);
    if (this.signal === "logs") {
      const logs = this.batchesOf(logsIn(source), (log) => readIncomingLog(log, policy));
      for await (const batch of logs) await this.commitLogs(batch);
      return;
    }
    const now = new Date();
    const limits = { oldestUs: +retentionStart(project, now) * 1000, newestUs: (+now + MAX_CLOCK_SKEW_MS) * 1000 };
    const spans = this.batchesOf(spansIn(source, limits), spanReader(project.id, policy, this.arrival ?? now));
    for await (const batch of spans) await this.commitSpans(batch);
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
  private async *batchesOf<Sent, Read>(
    records: Decoding<Sent>,
    read: (sent: Sent) => Read | null,
  ): AsyncGenerator<Read[]> {
    const pace = new Pace();
    let batch: Read[] = [];
    for (const record of records) {
      if (record instanceof Rejection) countRejection(this.rejections, record.reason);
      else {
        const incoming = record && read(record);
        if (incoming && batch.push(incoming) === PIECE_RECORDS) {
          yield batch;
          batch = [];
        }
      }
      if (pace.isDue) await pace.giveWay();
    }
    if (batch.length > 0) yield batch;
  }

  private async commitSpans(spans: IncomingSpan[]): Promise<void> {
    const { stored, overLimit } = await storeSpans(this.db, this.project.id, spans);
    if (overLimit > 0) countRejection(this.rejections, "trace_too_long", overLimit);
    this.count(stored, spans.length - stored - overLimit);
  }

  private async commitLogs(logs: IncomingLog[]): Promise<void> {
    const stored = await storeLogs(this.db, this.project.id, logs);
    this.count(stored, logs.length - stored);
  }

  private count(stored: number, duplicate: number): void {
    this.stored += stored;
    this.duplicate += duplicate;
    countStored(this.project.slug, this.signal, stored, duplicate);
  }
}
