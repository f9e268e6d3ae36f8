import type { Logger } from "pino";
import type { Database } from "@/db/connect";
import { storeLogs } from "@/db/ingest/store-logs";
import { storeSpans } from "@/db/ingest/store-spans";
import { ensureProject, findContentPolicy, findProject } from "@/db/queries/projects";
import { recordRejections } from "@/db/queries/rejections";
import { decodeLogs, decodeSpans } from "@/lib/otlp/decode";
import { describeRejections, type RejectionCounts } from "@/lib/otlp/errors";
import { type Encoding, parseBody, type Signal, type WireObject } from "@/lib/otlp/parse-body";
import type { ContentPolicy } from "@/lib/spans/types";
import { isSlug, type Project, retentionStart } from "@/lib/traces/project";
import { MAX_CLOCK_SKEW_MS } from "@/lib/traces/time-range";
import { Admission } from "./admission";
import { batchesOf, readLogs, readSpans } from "./read-records";
import { Refusal } from "./refusal";

export interface IngestResult {
  stored: number;
  duplicate: number;
  rejected: number;
  rejections: RejectionCounts;
  /** For the sender: why records were rejected, or a warning. Empty on a full success. */
  message: string;
}

export interface Ingest {
  /** The project with this slug, created on first use. Null if the slug is not a valid one. */
  project(slug: string): Promise<Project | null>;
  /** Resolves once everything is committed. Sending the same body again is harmless. */
  accept(project: Project, signal: Signal, encoding: Encoding, body: Uint8Array): Promise<IngestResult>;
  acceptParsed(project: Project, signal: Signal, request: WireObject): Promise<IngestResult>;
  admission: Admission;
  log: Logger;
}

interface IngestOptions {
  db: Database;
  log: Logger;
  retentionDays: number;
}

type Tally = Pick<IngestResult, "stored" | "duplicate" | "rejections">;

async function ingestSpans(
  db: Database,
  project: Project,
  policy: ContentPolicy,
  request: WireObject,
  now: Date,
): Promise<Tally> {
  const limits = { oldestUs: +retentionStart(project, now) * 1000, newestUs: (+now + MAX_CLOCK_SKEW_MS) * 1000 };
  const { records, rejections } = decodeSpans(request, limits);
  const tally: Tally = { stored: 0, duplicate: 0, rejections };
  for (const batch of batchesOf(records)) {
    const { stored, overLimit } = await storeSpans(db, project.id, readSpans(batch, project.id, policy));
    tally.stored += stored;
    tally.duplicate += batch.length - stored - overLimit;
    if (overLimit > 0) rejections.trace_too_long = (rejections.trace_too_long ?? 0) + overLimit;
  }
  return tally;
}

async function ingestLogs(db: Database, project: Project, policy: ContentPolicy, request: WireObject): Promise<Tally> {
  const { records, rejections } = decodeLogs(request);
  const related = readLogs(records, policy);
  let stored = 0;
  for (const batch of batchesOf(related)) stored += await storeLogs(db, project.id, batch);
  return { stored, duplicate: related.length - stored, rejections };
}

/** Unknown fields must be ignored, but a body with nothing else is a mistake that the sender should hear of. */
function warningFor(signal: Signal, request: WireObject): string {
  const expected = signal === "traces" ? "resourceSpans" : "resourceLogs";
  if (expected in request || Object.keys(request).length === 0) return "";
  return `Nothing was stored: the body has no ${expected} field. OTLP/JSON keys are lowerCamelCase.`;
}

export function createIngest({ db, log, retentionDays }: IngestOptions): Ingest {
  async function project(slug: string): Promise<Project | null> {
    if (!isSlug(slug)) return null;
    const known = await findProject(db, slug, retentionDays);
    if (known) return known;
    await ensureProject(db, { slug, name: slug });
    return findProject(db, slug, retentionDays);
  }

  async function acceptParsed(target: Project, signal: Signal, request: WireObject): Promise<IngestResult> {
    const now = new Date();
    const policy = await findContentPolicy(db, target.id);
    if (!policy) throw new Refusal("bad_request", `The project ${target.slug} has been deleted.`);
    const tally = await (signal === "traces" ? ingestSpans : ingestLogs)(db, target, policy, request, now);
    await recordRejections(db, target.id, tally.rejections, now);
    const rejected = Object.values(tally.rejections).reduce((total, count) => total + count, 0);
    return { ...tally, rejected, message: describeRejections(tally.rejections) || warningFor(signal, request) };
  }

  return {
    project,
    accept: async (target, signal, encoding, body) => acceptParsed(target, signal, parseBody(signal, encoding, body)),
    acceptParsed,
    admission: new Admission(),
    log,
  };
}
