import { ChevronLeft, ChevronRight, Columns3 } from "lucide-react";
import type { ReactNode } from "react";
import { KeyHelp } from "@/components/keys/key-help";
import { useViewer } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { Menu, MenuCheckbox } from "@/components/ui/menu";
import { formatZone } from "@/lib/base/format";
import type { TracePage } from "@/lib/model/types";
import type { TraceTable } from "./use-trace-table";

function ColumnMenu({ table }: { table: TraceTable }): ReactNode {
  const optional = table.getAllLeafColumns().filter((column) => column.getCanHide());
  return (
    <Menu
      align="end"
      trigger={
        <Button variant="ghost" size="sm" className="max-md:hidden">
          <Columns3 />
          Columns
        </Button>
      }
    >
      {optional.map((column) => (
        <MenuCheckbox
          key={column.id}
          checked={column.getIsVisible()}
          onCheckedChange={(shown) => column.toggleVisibility(shown)}
        >
          {String(column.columnDef.header)}
        </MenuCheckbox>
      ))}
    </Menu>
  );
}

export function ListFooter({
  table,
  page: { previousCursor, nextCursor },
  onTurn,
}: {
  table: TraceTable;
  page: TracePage;
  onTurn: (cursor: string | null) => void;
}): ReactNode {
  const { zone, now } = useViewer();
  return (
    <div className="flex h-10 max-md:h-13 max-md:[&>button]:h-11 shrink-0 items-center gap-1 px-2 md:border-t">
      <Button
        variant="ghost"
        size="sm"
        aria-label="Previous page"
        disabled={!previousCursor}
        onClick={() => onTurn(previousCursor)}
      >
        <ChevronLeft />
        Previous
      </Button>
      <Button
        variant="ghost"
        size="sm"
        aria-label="Next page"
        disabled={!nextCursor}
        onClick={() => onTurn(nextCursor)}
      >
        Next
        <ChevronRight />
      </Button>
      <span className="mr-2 ml-auto truncate text-faint text-xs md:@max-md:invisible">
        Times are {formatZone(zone, now)}
      </span>
      <ColumnMenu table={table} />
      <KeyHelp />
    </div>
  );
}
