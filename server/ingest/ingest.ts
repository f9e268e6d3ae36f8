import type { Logger } from "pino";
import type { Database } from "@/db/core/connect";
import { findContentPolicy } from "@/db/ingest/content-policy";
import { recordRejections } from "@/db/ingest/rejections";
import { storeLogs } from "@/db/ingest/store-logs";
import { storeSpans } from "@/db/ingest/store-spans";
import { ensureProject, findProject } from "@/db/projects/projects";
import { isSlug, type Project, retentionStart } from "@/lib/model/project";
import { MAX_CLOCK_SKEW_MS } from "@/lib/model/time-range";
import { type Decoded, decodeLogs, decodeSpans } from "@/lib/otlp/decode";
import { describeRejections, type RejectionCounts } from "@/lib/otlp/errors";
import { type Encoding, parseBody, type Signal, type WireObject } from "@/lib/otlp/parse-body";
import type { OtlpLog, OtlpSpan } from "@/lib/otlp/types";
import type { ContentPolicy } from "@/lib/spans/types";
import { countIngested } from "../metrics/ingest";
import { Admission } from "./admission";
import { createIngestKeys, type IngestKeys } from "./keys";
import { readIncomingLogs, readIncomingSpans, takeBatch } from "./read-records";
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
  accept(project: Project, signal: Signal, encoding: Encoding, body: Uint8Array, arrival?: Date): Promise<IngestResult>;
  acceptParsed(project: Project, signal: Signal, request: WireObject): Promise<IngestResult>;
  admission: Admission;
  /** In team mode, where a sender's key chooses the project. */
  keys?: IngestKeys;
  log: Logger;
}

interface IngestOptions {
  db: Database;
  log: Logger;
  requireKey?: boolean;
}

type Tally = Pick<IngestResult, "stored" | "duplicate" | "rejections">;

async function ingestSpans(
  db: Database,
  projectId: number,
  policy: ContentPolicy,
  { records, rejections }: Decoded<OtlpSpan>,
  arrival: Date,
): Promise<Tally> {
  const tally: Tally = { stored: 0, duplicate: records.length, rejections };
  while (records.length > 0) {
    const { stored, overLimit } = await storeSpans(
      db,
      projectId,
      readIncomingSpans(takeBatch(records), projectId, policy, arrival),
    );
    tally.stored += stored;
    tally.duplicate -= stored + overLimit;
    if (overLimit > 0) rejections.trace_too_long = (rejections.trace_too_long ?? 0) + overLimit;
  }
  return tally;
}

async function ingestLogs(
  db: Database,
  projectId: number,
  policy: ContentPolicy,
  { records, rejections }: Decoded<OtlpLog>,
): Promise<Tally> {
  const related = readIncomingLogs(records, policy);
  const sent = related.length;
  let stored = 0;
  while (related.length > 0) stored += await storeLogs(db, projectId, takeBatch(related));
  return { stored, duplicate: sent - stored, rejections };
}

/** Unknown fields must be ignored, but a body with nothing else is a mistake that the sender should hear of. */
function warningFor(signal: Signal, request: WireObject): string {
  const expected = signal === "traces" ? "resourceSpans" : "resourceLogs";
  if (expected in request || Object.keys(request).length === 0) return "";
  return `Nothing was stored: the body has no ${expected} field. OTLP/JSON keys are lowerCamelCase.`;
}

export function createIngest({ db, log, requireKey }: IngestOptions): Ingest {
  async function project(slug: string): Promise<Project | null> {
    if (!isSlug(slug)) return null;
    const known = await findProject(db, slug);
    if (known) return known;
    await ensureProject(db, { slug, name: slug });
    return findProject(db, slug);
  }

  // Not async: a suspended function would keep the parsed request alive until the commit.
  function store(
    target: Project,
    policy: ContentPolicy,
    signal: Signal,
    request: WireObject,
    arrival?: Date,
  ): Promise<IngestResult> {
    const now = new Date();
    const limits = { oldestUs: +retentionStart(target, now) * 1000, newestUs: (+now + MAX_CLOCK_SKEW_MS) * 1000 };
    const warning = warningFor(signal, request);
    const storing =
      signal === "traces"
        ? ingestSpans(db, target.id, policy, decodeSpans(request, limits), arrival ?? now)
        : ingestLogs(db, target.id, policy, decodeLogs(request));
    return storing.then(async (tally) => {
      await recordRejections(db, target.id, tally.rejections, now);
      const rejected = Object.values(tally.rejections).reduce((total, count) => total + count, 0);
      countIngested(target.slug, signal, { ...tally, rejected });
      return { ...tally, rejected, message: describeRejections(tally.rejections) || warning };
    });
  }

  async function policyOf(target: Project): Promise<ContentPolicy> {
    const policy = await findContentPolicy(db, target.id);
    if (!policy) throw new Refusal("bad_request", `The project ${target.slug} has been deleted.`);
    return policy;
  }

  return {
    project,
    accept: async (target, signal, encoding, body, arrival) =>
      store(target, await policyOf(target), signal, parseBody(signal, encoding, body), arrival),
    acceptParsed: async (target, signal, request) => store(target, await policyOf(target), signal, request),
    admission: new Admission(),
    keys: requireKey ? createIngestKeys(db) : undefined,
    log,
  };
}
