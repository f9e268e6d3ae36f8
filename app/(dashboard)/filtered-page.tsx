import type { ReactNode } from "react";
import { BadFilter } from "@/components/traces/bad-filter";
import { ExpiredNote } from "@/components/traces/expired-note";
import { expiredUntil } from "@/db/counts/expired";
import { parseFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { refuseUnknownKeys, type TakenKeys } from "@/lib/model/known-keys";
import type { RequestScope } from "@/server/access/request-scope";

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
