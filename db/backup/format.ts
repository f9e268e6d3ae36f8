import { z } from "zod";
import { UserError } from "@/lib/base/user-error";

/** The format is described in docs/internals/architecture.md. Every later version must go on reading it. */
export const FORMAT = { format: "lastword-backup", version: 1 } as const;

const MAX_LINE_BYTES = 16 * 1024 * 1024;
const NEWLINE = 0x0a;

const manifestSchema = z.object({
  format: z.literal(FORMAT.format),
  version: z.literal(FORMAT.version),
  created_at: z.iso.datetime(),
  app_version: z.string(),
  postgres_version: z.string(),
  secret_key_fingerprint: z.string().nullable(),
  migrations: z.array(z.string()),
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
  partitions: z.array(
    z.object({ name: z.string(), parent: z.string(), from: z.iso.datetime().nullable(), to: z.iso.datetime() }),
  ),
  sequences: z.array(z.object({ name: z.string(), value: z.string().regex(/^-?\d+$/) })),
});
export type Manifest = z.infer<typeof manifestSchema>;

const blockSchema = z.object({ table: z.string(), bytes: z.int().positive() });
const endSchema = z.object({ end: z.literal(true), rows: z.record(z.string(), z.int()) });

/** Rows by table. */
export type RowCounts = Record<string, number>;

export function backupLine(record: Manifest | z.infer<typeof blockSchema> | z.infer<typeof endSchema>): Buffer {
  return Buffer.from(`${JSON.stringify(record)}\n`);
}

/** COPY's text format escapes every newline inside a value. */
export function countRows(data: Buffer): number {
  let rows = 0;
  for (let at = data.indexOf(NEWLINE); at !== -1; at = data.indexOf(NEWLINE, at + 1)) rows++;
  return rows;
}

export function notABackup(): UserError {
  return new UserError("This is not a Lastword backup.");
}

export function damaged(why: string): UserError {
  return new UserError(`The backup is damaged: ${why}.`);
}

export function cutShort(): UserError {
  return damaged("it stops before its end, as after an interrupted copy");
}

/** Reads an inflated backup front to back: `manifest`, then `data` for each of its tables, then `end`. */
export class BackupReader {
  private readonly source: AsyncIterator<Buffer>;
  private unread: Buffer = Buffer.alloc(0);
  private upcoming: unknown;
  private readonly rows: RowCounts = {};

  constructor(source: AsyncIterable<Buffer>) {
    this.source = source[Symbol.asyncIterator]();
  }

  async manifest(): Promise<Manifest> {
    const first = await this.record();
    const { data: head } = z.object({ format: z.literal(FORMAT.format), version: z.int() }).safeParse(first);
    if (!head) throw notABackup();
    if (head.version > FORMAT.version) {
      throw new UserError(`A newer Lastword made this backup (format ${head.version}). Restore it with that version.`);
    }
    const { data: manifest } = manifestSchema.safeParse(first);
    if (!manifest) throw damaged("its table of contents cannot be read");
    this.upcoming = await this.record();
    return manifest;
  }

  async *data(table: string): AsyncGenerator<Buffer> {
    this.rows[table] = 0;
    for (;;) {
      const { data: block } = blockSchema.safeParse(this.upcoming);
      if (block?.table !== table) return;
      for (let left = block.bytes; left > 0; ) {
        await this.fill();
        const piece = this.take(left);
        left -= piece.length;
        this.rows[table] += countRows(piece);
        yield piece;
      }
      this.upcoming = await this.record();
    }
  }

  async end(): Promise<RowCounts> {
    const { data: end } = endSchema.safeParse(this.upcoming);
    if (!end) throw damaged("a block of rows is out of place");
    const short = Object.keys({ ...end.rows, ...this.rows }).find((table) => end.rows[table] !== this.rows[table]);
    if (short) throw damaged(`the table ${short} does not have the rows that were written`);
    if ((await this.skipRest()) > 0) throw damaged("something follows its end");
    return end.rows;
  }

  /** The checksum comes last, so damage may show only here. Returns the bytes skipped. */
  async skipRest(): Promise<number> {
    let bytes = this.take(Number.POSITIVE_INFINITY).length;
    for (let next = await this.source.next(); !next.done; next = await this.source.next()) bytes += next.value.length;
    return bytes;
  }

  /** Undefined if the line is no JSON. */
  private async record(): Promise<unknown> {
    const pieces: Buffer[] = [];
    for (let size = 0; pieces.at(-1)?.at(-1) !== NEWLINE; size += pieces.at(-1)?.length ?? 0) {
      if (size > MAX_LINE_BYTES) return undefined;
      await this.fill();
      pieces.push(this.take(this.unread.indexOf(NEWLINE) + 1 || this.unread.length));
    }
    try {
      return JSON.parse(Buffer.concat(pieces).toString());
    } catch {
      return undefined;
    }
  }

  private async fill(): Promise<void> {
    while (this.unread.length === 0) {
      const next = await this.source.next();
      if (next.done) throw cutShort();
      this.unread = next.value;
    }
  }

  private take(bytes: number): Buffer {
    const piece = this.unread.subarray(0, bytes);
    this.unread = this.unread.subarray(piece.length);
    return piece;
  }
}

/** Reads a backup through without a database, and throws if anything is wrong with it. */
export async function checkBackup(source: AsyncIterable<Buffer>): Promise<{ manifest: Manifest; rows: RowCounts }> {
  const reader = new BackupReader(source);
  const manifest = await reader.manifest();
  for (const { name } of manifest.tables) for await (const _ of reader.data(name));
  return { manifest, rows: await reader.end() };
}
