import clsx from "clsx";
import { ArrowDown, ArrowUp } from "lucide-react";
import type { CSSProperties, MouseEvent, ReactNode } from "react";
import type { TraceRow } from "@/lib/model/types";
import { RowLinkContext } from "./row-link";
import type { TraceTable } from "./use-trace-table";

const NARROW_HIDDEN = "max-md:hidden @max-2xl:hidden";
const ACROSS = "md:col-span-full md:grid md:grid-cols-subgrid";

/** A grid grows its tracks evenly until each fits its text, so only the longest are cut, and none beside spare room. */
function tracksOf(table: TraceTable): string {
  return table
    .getVisibleLeafColumns()
    .map(({ columnDef: { meta } }) => (meta?.numeric ? "max-content" : `minmax(${meta?.least ?? "max-content"}, auto)`))
    .join(" ");
}

function Head({ table }: { table: TraceTable }): ReactNode {
  return (
    <thead className={clsx(ACROSS, "sticky top-0 z-1 bg-canvas max-md:hidden")}>
      <tr className={ACROSS}>
        {table.getLeafHeaders().map((header) => {
          const { column } = header;
          const sorted = column.getIsSorted();
          const { numeric, phone } = column.columnDef.meta ?? {};
          return (
            <th
              key={header.id}
              scope="col"
              aria-sort={sorted ? (sorted === "asc" ? "ascending" : "descending") : undefined}
              className={clsx("content-center first:pl-4 last:pr-4", numeric && "numeric", !phone && NARROW_HIDDEN)}
            >
              {column.getCanSort() ? (
                <button
                  type="button"
                  className={clsx(
                    "inline-flex h-6 items-center gap-1 rounded-sm hover:text-ink [&>svg]:size-3",
                    sorted && "text-ink",
                    numeric && "flex-row-reverse",
                  )}
                  onClick={column.getToggleSortingHandler()}
                >
                  <table.FlexRender header={header} />
                  {sorted && (sorted === "asc" ? <ArrowUp /> : <ArrowDown />)}
                </button>
              ) : (
                <table.FlexRender header={header} />
              )}
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

interface TraceGridProps {
  table: TraceTable;
  openId: string | null;
  tabStopId: string | undefined;
  pageHref: (trace: TraceRow) => string;
  onOpen: (trace: TraceRow) => void;
  onFocus: (traceId: string) => void;
}

export function TraceGrid({ table, openId, tabStopId, pageHref, onOpen, onFocus }: TraceGridProps): ReactNode {
  function onRowClick(event: MouseEvent, trace: TraceRow): void {
    const target = event.target as Element;
    const forBrowser = event.metaKey || event.ctrlKey || event.shiftKey;
    // Clicks in a row's tooltips bubble here too, through their portals.
    if (forBrowser || !event.currentTarget.contains(target) || target.closest("a:not([data-row-link])")) return;
    event.preventDefault();
    onOpen(trace);
  }

  return (
    <table
      aria-label="Traces"
      className="data-table grid grid-cols-(--tracks) tabular-nums [--least-ending:10rem] @5xl:[--least-ending:max-content] max-md:block @max-2xl:grid-cols-[max-content_minmax(6rem,auto)_minmax(9rem,auto)]"
      style={{ "--tracks": tracksOf(table) } as CSSProperties}
    >
      <Head table={table} />
      <tbody className={clsx(ACROSS, "max-md:block")}>
        {table.getRowModel().rows.map((row) => (
          <tr
            key={row.id}
            aria-current={row.id === openId || undefined}
            className={clsx(
              ACROSS,
              "cursor-pointer text-muted outline-accent -outline-offset-2 hover:bg-hover has-[[data-row-link]:focus-visible]:outline-2 aria-[current]:bg-accent-soft max-md:grid max-md:grid-cols-[minmax(0,1fr)_auto] max-md:gap-x-3 max-md:gap-y-1 max-md:border-b max-md:px-4 max-md:py-2.5",
            )}
            onClick={(event) => onRowClick(event, row.original)}
            onFocus={() => onFocus(row.id)}
          >
            <RowLinkContext value={{ href: pageHref(row.original), tabIndex: row.id === tabStopId ? 0 : -1 }}>
              {row.getVisibleCells().map((cell) => {
                const { numeric, phone } = cell.column.columnDef.meta ?? {};
                return (
                  <td
                    key={cell.id}
                    className={clsx(
                      "content-center truncate max-md:h-auto max-md:border-0 max-md:p-0 md:h-8 md:last:pr-4 md:first:pl-4",
                      numeric && "numeric",
                      phone ?? NARROW_HIDDEN,
                    )}
                  >
                    <table.FlexRender cell={cell} />
                  </td>
                );
              })}
            </RowLinkContext>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
