import { stringify } from "csv-stringify/sync";
import type { ExportColumns, ExportFormat, ExportValue } from "@/lib/export/columns";

interface Writer {
  contentType: string;
  head(names: string[]): string;
  lines(names: string[], rows: ExportValue[][]): string;
}

function csvCell(cell: ExportValue): ExportValue {
  const value = Array.isArray(cell) ? cell.join(" ") : cell;
  // A spreadsheet may trim a cell before it looks for a formula.
  return typeof value === "string" && /^\s+[=+\-@]/.test(value) ? `'${value}` : value;
}

const WRITERS: Record<ExportFormat, Writer> = {
  csv: {
    contentType: "text/csv; charset=utf-8",
    // Without the byte order mark, Excel does not read the file as UTF-8.
    head: (names) => stringify([names], { bom: true, record_delimiter: "windows" }),
    lines: (_, rows) =>
      stringify(
        rows.map((row) => row.map(csvCell)),
        { escape_formulas: true, quoted_string: true, record_delimiter: "windows", cast: { boolean: String } },
      ),
  },
  jsonl: {
    contentType: "application/jsonl; charset=utf-8",
    head: () => "",
    lines: (names, rows) =>
      rows.map((row) => `${JSON.stringify(Object.fromEntries(names.map((name, at) => [name, row[at]])))}\n`).join(""),
  },
};

const ROWS_PER_PAGE = 1000;

/** For rows that are read at once, so that writing them does not hold up other requests. */
export async function* pagesOf<Row>(rows: Row[]): AsyncGenerator<Row[]> {
  for (let at = 0; at < rows.length; at += ROWS_PER_PAGE) yield rows.slice(at, at + ROWS_PER_PAGE);
}

/**
 * A download that reads a page only when the client has taken the one before. The first is read before answering, so
 * that a failure there is an error reply. A later one breaks the connection, so that half a file cannot pass for all.
 */
export async function download<Row>(
  pages: AsyncGenerator<Row[]>,
  columns: ExportColumns<Row>,
  format: ExportFormat,
  name: string,
): Promise<Response> {
  const { contentType, head, lines } = WRITERS[format];
  const [names, cells] = [Object.keys(columns), Object.values(columns)];
  const text = (rows: Row[]): string =>
    lines(
      names,
      rows.map((row) => cells.map((cell) => cell(row))),
    );
  const first = await pages.next();
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(Buffer.from(head(names) + text(first.value ?? []))),
    pull: async (controller) => {
      const page = await pages.next();
      if (page.done) controller.close();
      else controller.enqueue(Buffer.from(text(page.value)));
    },
  });
  return new Response(body, {
    headers: {
      "content-type": contentType,
      "content-disposition": `attachment; filename="${name}.${format}"`,
      "cache-control": "no-store",
    },
  });
}
