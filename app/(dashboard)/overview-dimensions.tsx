import type { ReactNode } from "react";
import { BreakdownTable } from "@/components/overview/breakdown-table";
import type { CountScope } from "@/components/overview/count-link";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import type { QueryScope } from "@/db/core/scope";
import { ownBreakdown } from "@/db/overview/own-breakdown";
import { href } from "@/lib/model/links";
import { isCatchingUp, type OwnDimension, ownName } from "@/lib/model/own-dimensions";
import { resolveTime } from "@/lib/model/time-range";
import type { Focus } from "@/lib/overview/focus";

interface OwnBreakdownProps extends CountScope {
  scope: QueryScope;
  dimension: OwnDimension;
  focus: Focus;
}

export async function OwnBreakdown({ scope, dimension, ...table }: OwnBreakdownProps): Promise<ReactNode> {
  const { project, filter, focus } = table;
  if (isCatchingUp(dimension)) {
    return (
      <div className="min-w-0 py-1.5">
        <h2 className="truncate font-semibold text-base">By {dimension.key}</h2>
        <p className="mt-2 text-muted">Still catching up with the stored traces.</p>
      </div>
    );
  }
  const name = ownName(dimension.key);
  const { rows, overflowed } = await ownBreakdown(scope, filter, name, focus);
  const beginsInRange = dimension.sinceMs > +resolveTime(filter.time, scope.now).from;
  return (
    <div className="min-w-0">
      <BreakdownTable {...table} by={name} rows={rows} />
      {(overflowed || beginsInRange) && (
        <p className="mt-1 text-faint text-xs">
          {overflowed && (
            <>
              <Link href={href("/coverage", project, { time: filter.time })} className="link">
                Too many values
              </Link>
              , so some are left out.{" "}
            </>
          )}
          {beginsInRange && (
            <>
              Known since <Timestamp time={new Date(dimension.sinceMs)} show="minute" />.
            </>
          )}
        </p>
      )}
    </div>
  );
}
