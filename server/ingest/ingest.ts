import type { Logger } from "pino";
import type { Database } from "@/db/core/connect";
import { noteLiveTraffic } from "@/db/projects/imports";
import { ensureProject, findProject } from "@/db/projects/projects";
import { errorCode } from "@/lib/base/user-error";
import { isSlug, type Project } from "@/lib/model/project";
import { splitterFor } from "@/lib/otlp/decode";
import type { Encoding, Signal } from "@/lib/otlp/types";
import { Admission, type Ticket } from "./admission";
import { type Checked, type IngestResult, Intake } from "./intake";
import { createIngestKeys, type IngestKeys } from "./keys";
import { type NoteRefusal, refusalNoter } from "./note-refusal";
import { Pace } from "./pace";
import { RecentCalls } from "./recent-calls";
import { DISK_FULL } from "./refusal";

export interface Ingest {
  /** The project with this slug, created on first use. Null if the slug is not a valid one. */
  project(slug: string): Promise<Project | null>;
  /**
   * Stores a sender's request as it arrives, if there is room. Resolves once everything is committed. After a failure
   * its first pieces may be stored, and sending the same body again is harmless.
   */
  receive(project: Project, signal: Signal, encoding: Encoding, body: AsyncIterable<Buffer>): Promise<IngestResult>;
  /** The same for a body of our own, which is never refused for overload. */
  accept(project: Project, signal: Signal, encoding: Encoding, body: Uint8Array, arrival?: Date): Promise<IngestResult>;
  /** Stores the records of this signal. */
  acceptChecked(project: Project, signal: Signal, records: Checked): Promise<IngestResult>;
  /** False while batches are refused for a full disk. */
  hasRoom(now: Date): Promise<boolean>;
  noteRefusal: NoteRefusal;
  admission: Admission;
  /** In team mode, where a sender's key chooses the project. */
  keys?: IngestKeys;
  log: Logger;
}

interface IngestOptions {
  db: Database;
  log: Logger;
  requireKey?: boolean;
  /** Throws while the disk has no room for more. */
  checkDisk?(): Promise<void>;
}

/** Another Postgres tells of its full disk only by failing a batch, and a Collector tries again within this time. */
const FULL_DISK_STANDS_MS = 45_000;

const UNLIMITED: Ticket = { hold: () => {}, inTurn: (work) => work() };

async function storeBody(
  intake: Intake,
  encoding: Encoding,
  body: AsyncIterable<Buffer> | Iterable<Buffer>,
  ticket: Ticket,
): Promise<IngestResult> {
  const splitter = splitterFor(intake.signal, encoding);
  for await (const chunk of body) {
    ticket.hold(splitter.heldBytes + chunk.length);
    const pace = new Pace();
    const pieces = splitter.push(chunk);
    if (pace.isDue) await pace.giveWay();
    for (const piece of pieces) await ticket.inTurn(() => intake.read(piece), false);
  }
  const rest = splitter.end();
  await ticket.inTurn(async () => {
    for (const piece of rest) await intake.read(piece);
    await intake.commit();
  }, true);
  return intake.finish(splitter.warning);
}

export function createIngest({
  db,
  log,
  requireKey,
  checkDisk = async (): Promise<void> => {},
}: IngestOptions): Ingest {
  const recentCalls = new RecentCalls();

  async function project(slug: string): Promise<Project | null> {
    if (!isSlug(slug)) return null;
    // First, so that the disk is named even if it has stopped Postgres.
    await checkDisk();
    const known = await findProject(db, slug);
    if (known) return known;
    await ensureProject(db, { slug, name: slug });
    return findProject(db, slug);
  }

  async function acceptChecked(target: Project, signal: Signal, source: Checked): Promise<IngestResult> {
    const intake = new Intake(db, checkDisk, recentCalls, target, signal);
    await intake.read(source);
    await intake.commit();
    return intake.finish();
  }

  let fullUntilMs = 0;
  function noteFullDisk(error: unknown): never {
    if (errorCode(error) === DISK_FULL) fullUntilMs = Date.now() + FULL_DISK_STANDS_MS;
    throw error;
  }

  const admission = new Admission();
  return {
    project,
    receive: (target, signal, encoding, body) =>
      admission.admit(async (ticket) => {
        if (target.holdsOnlyImports) await noteLiveTraffic(db, target.id);
        return storeBody(new Intake(db, checkDisk, recentCalls, target, signal), encoding, body, ticket).catch(
          noteFullDisk,
        );
      }),
    accept: (target, signal, encoding, { buffer, byteOffset, length }, arrival) =>
      storeBody(
        new Intake(db, checkDisk, recentCalls, target, signal, arrival),
        encoding,
        [Buffer.from(buffer, byteOffset, length)],
        UNLIMITED,
      ),
    acceptChecked,
    hasRoom: (now) =>
      checkDisk().then(
        () => +now >= fullUntilMs,
        () => false,
      ),
    noteRefusal: refusalNoter(db, log),
    admission,
    keys: requireKey ? createIngestKeys(db) : undefined,
    log,
  };
}
