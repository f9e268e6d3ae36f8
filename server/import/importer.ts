import { foldCounts } from "@/db/counts/fold";
import { settleTraces } from "@/db/ingest/settle";
import { keepImportsForEver, noteImport } from "@/db/projects/imports";
import { findProject } from "@/db/projects/projects";
import { HOUR_MS } from "@/lib/base/time";
import { UserError } from "@/lib/base/user-error";
import type { ImportReport, ImportTotals } from "@/lib/import/report";
import type { Problem } from "@/lib/import/split-documents";
import { type Project, retentionStart } from "@/lib/model/project";
import { MAX_CLOCK_SKEW_MS } from "@/lib/model/time-range";
import { addRejections, countRejection, type RejectionCounts } from "@/lib/otlp/errors";
import type { OtlpSpan } from "@/lib/otlp/types";
import type { Runtime } from "../runtime/runtime";
import { type Records, readFile } from "./read-file";
import { summarizeRange } from "./summarize-range";

/** Small requests are committed together, since a commit for each line would set the pace. */
const BATCH_SIZE = 1024 * 1024;
/** A span that would expire sooner than this counts as expired. */
const LEAST_LIFE_MS = HOUR_MS;
/** Anything earlier comes from a broken clock, and is no reason to lift a retention. */
const EARLIEST_MS = Date.UTC(2000, 0);

export interface FileOptions {
  onProblem(problem: Problem): void;
  onProgress?(): void;
  /** Of the file once it is unpacked. */
  maxBytes?: number;
}

interface ImportOptions {
  /** The project was chosen for these files. Any other is waiting for live traffic, and must keep its retention. */
  isArchive: boolean;
  /** Called at once, since the import may not reach its end. */
  onLift?(fromDays: number): void;
}

/** Stores files in one project, which is created once there is something to store. */
export class Importer {
  readonly totals: ImportTotals = {
    stored: { traces: 0, logs: 0 },
    duplicate: 0,
    rejected: 0,
    rejections: {},
    metrics: 0,
    problems: 0,
  };
  private project: Project | null = null;
  private liftedFromDays: number | null = null;
  private firstUs = Number.POSITIVE_INFINITY;
  private lastUs = 0;

  constructor(
    private readonly runtime: Pick<Runtime, "db" | "ingest">,
    private readonly slug: string,
    private readonly options: ImportOptions,
  ) {}

  async read(source: AsyncIterable<Buffer>, options: FileOptions): Promise<void> {
    const { onProblem, onProgress, maxBytes = Number.POSITIVE_INFINITY } = options;
    const limits = {
      oldestUs: EARLIEST_MS * 1000,
      get newestUs(): number {
        return (Date.now() + MAX_CLOCK_SKEW_MS) * 1000;
      },
    };
    let [batch, size]: [Records[], number] = [[], 0];
    for await (const part of readFile(source, limits, maxBytes)) {
      if ("metrics" in part) this.totals.metrics++;
      else if ("problem" in part) {
        this.totals.problems++;
        onProblem(part);
      } else {
        batch.push(part);
        size += part.size;
      }
      if (size < BATCH_SIZE) continue;
      await this.store(batch);
      [batch, size] = [[], 0];
      onProgress?.();
    }
    await this.store(batch);
  }

  async finish(): Promise<ImportReport> {
    const { db } = this.runtime;
    const { project, totals, liftedFromDays, firstUs, lastUs } = this;
    await settleTraces(db);
    await foldCounts(db, new Date());
    const range =
      project && lastUs > 0
        ? await summarizeRange({ db, project, now: new Date() }, firstUs / 1000, lastUs / 1000)
        : null;
    const retentionDays = project?.retentionDays ?? 0;
    const tooOldByDeletion =
      project !== null &&
      (project.holdsOnlyImports || +retentionStart(project, new Date()) === +(project.purgedBefore ?? 0));
    return { ...totals, project: this.slug, retentionDays, tooOldByDeletion, liftedFromDays, range };
  }

  private async store(batch: Records[]): Promise<void> {
    const [sent, logs] = [batch.flatMap((part) => part.spans), batch.flatMap((part) => part.logs)];
    const rejections: RejectionCounts = {};
    for (const part of batch) addRejections(rejections, part.rejections);
    if (sent.length + logs.length + Object.keys(rejections).length === 0) return;
    const project = await this.projectFor(sent);
    const spans = sent.filter(isKeptBy(project));
    if (spans.length < sent.length) countRejection(rejections, "too_old", sent.length - spans.length);
    const { totals } = this;
    for (const signal of logs.length > 0 ? (["traces", "logs"] as const) : (["traces"] as const)) {
      const result = await this.runtime.ingest.acceptChecked(project, signal, { spans, logs, rejections });
      totals.stored[signal] += result.stored;
      totals.duplicate += result.duplicate;
      totals.rejected += result.rejected;
      addRejections(totals.rejections, result.rejections);
    }
    for (const { startUs } of spans)
      [this.firstUs, this.lastUs] = [Math.min(this.firstUs, startUs), Math.max(this.lastUs, startUs)];
  }

  /** The project as it is now, with its retention lifted if these spans need that and it holds only imports. */
  private async projectFor(spans: OtlpSpan[]): Promise<Project> {
    const { db, ingest } = this.runtime;
    const project = this.project ? await findProject(db, this.slug) : await ingest.project(this.slug);
    if (!project || project.id !== (this.project ?? project).id)
      throw new UserError(`The project ${this.slug} was deleted during the import.`);
    if (!this.project && this.options.isArchive) await noteImport(db, project.id);
    const lifted = { ...project, retentionDays: 0 };
    const [isKept, wouldBeKept] = [isKeptBy(project), isKeptBy(lifted)];
    const lifts =
      this.options.isArchive &&
      spans.some((span) => !isKept(span) && wouldBeKept(span)) &&
      (await keepImportsForEver(db, project.id));
    if (lifts) {
      this.liftedFromDays = project.retentionDays;
      this.options.onLift?.(project.retentionDays);
    }
    this.project = lifts ? lifted : project;
    return this.project;
  }
}

function isKeptBy(project: Project): (span: OtlpSpan) => boolean {
  const oldestUs = +retentionStart(project, new Date(Date.now() + LEAST_LIFE_MS)) * 1000;
  return ({ startUs }) => startUs >= oldestUs;
}
