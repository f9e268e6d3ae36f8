import { pino } from "pino";
import type { QueryScope } from "@/db/core/scope";
import { foldCounts } from "@/db/counts/fold";
import { setServerRetention } from "@/db/projects/server-retention";
import { DAY_MS } from "@/lib/base/time";
import type { Project } from "@/lib/model/project";
import type { Signal } from "@/lib/otlp/types";
import { createIngest, type Ingest } from "@/server/ingest/ingest";
import type { IngestResult } from "@/server/ingest/intake";
import { createTestDatabase, type TestDatabase } from "./database";
import { otlpJson, type TestSpan } from "./spans";

export interface TestProject extends QueryScope {
  /** Through the real ingest path. Tests play out the hours to come, so spans arrive after those unless told otherwise. */
  send(spans: TestSpan[], arrival?: Date): Promise<IngestResult>;
  fold(): Promise<void>;
}

export interface TestIngest {
  db: TestDatabase;
  ingest: Ingest;
  /** Everything that was logged. */
  logLines: string[];
  newProject(now?: Date): Promise<TestProject>;
}

/** Ingest on a database of its own, for tests. */
export async function createTestIngest(retentionDays = 30): Promise<TestIngest> {
  const db = await createTestDatabase();
  await setServerRetention(db, retentionDays);
  const logLines: string[] = [];
  const ingest = createIngest({
    db,
    log: pino({ level: "debug" }, { write: (line) => logLines.push(line) }),
  });
  let projects = 0;
  async function newProject(now = new Date()): Promise<TestProject> {
    const project = (await ingest.project(`test-${++projects}`)) as Project;
    return {
      db,
      project,
      now,
      send: (spans, arrival = new Date(Date.now() + 2 * DAY_MS)) =>
        ingest.accept(project, "traces", "json", Buffer.from(otlpJson(spans)), arrival),
      fold: () => foldCounts(db, now),
    };
  }
  return { db, ingest, logLines, newProject };
}

export function acceptJson(ingest: Ingest, project: Project, signal: Signal, request: object): Promise<IngestResult> {
  return ingest.accept(project, signal, "json", Buffer.from(JSON.stringify(request)));
}
