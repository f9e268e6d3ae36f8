import type { ReactNode } from "react";
import { BadFilter } from "@/components/traces/bad-filter";
import { ExpiredNote } from "@/components/traces/expired-note";
import { expiredUntil } from "@/db/queries/expired";
import type { RequestScope } from "@/lib/server/access";
import { parseFilter } from "@/lib/traces/filter";
import { FilterError } from "@/lib/traces/filter-error";
import { refuseUnknownKeys, type TakenKeys } from "@/lib/traces/known-keys";

interface PageQuery extends Partial<TakenKeys> {
  path: string;
  /** The page counts calls in the filter's range. */
  counts?: boolean;
}

/** Renders a page, or says why its query string cannot be read: an empty or unfiltered list would look like an answer. */
export async function filteredPage(
  scope: RequestScope,
  { path, counts = false, filters = true, own }: PageQuery,
  render: () => Promise<ReactNode>,
): Promise<ReactNode> {
  try {
    refuseUnknownKeys(scope.query, { filters, own });
    const { time } = parseFilter(scope.query);
    const [until, page] = await Promise.all([counts ? expiredUntil(scope, time) : null, render()]);
    return (
      <>
        {until && <ExpiredNote project={scope.project.slug} until={until} />}
        {page}
      </>
    );
  } catch (error) {
    if (error instanceof FilterError) return <BadFilter error={error} path={path} query={scope.query} />;
    throw error;
  }
}
