import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { AttributeGapText } from "@/components/traces/attribute-gaps";
import { BadFilter } from "@/components/traces/bad-filter";
import { ExpiredNote } from "@/components/traces/expired-note";
import { ListNote } from "@/components/traces/list-note";
import { OverflowNote } from "@/components/traces/overflow-note";
import { expiredUntil } from "@/db/counts/expired";
import { overflowedTerms } from "@/db/coverage/overflow";
import { findAttributeGaps } from "@/db/projects/attribute-gaps";
import { parseFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { refuseUnknownKeys, type TakenKeys } from "@/lib/model/known-keys";
import type { RequestScope } from "@/server/access/request-scope";
import { followedOperation } from "@/server/alerts/linked-incidents";

interface PageQuery extends Partial<TakenKeys> {
  path: string;
  /** The page counts calls in the filter's range. */
  counts?: boolean;
  /** The page itself says what the filter may miss. */
  explainsGaps?: boolean;
}

/** Renders a page, or says why its query string cannot be read: an empty or unfiltered list would look like an answer. */
export async function filteredPage(
  scope: RequestScope,
  { path, counts = false, explainsGaps = false, filters = true, own }: PageQuery,
  render: () => Promise<ReactNode>,
): Promise<ReactNode> {
  try {
    refuseUnknownKeys(scope.query, { filters, own });
    const filter = parseFilter(scope.query);
    const operation = counts && (await followedOperation(scope, filter));
    if (operation) {
      const query = new URLSearchParams(scope.query);
      query.set("operation", operation);
      redirect(`${path}?${query}`);
    }
    const [until, gaps, overflowed, page] = await Promise.all([
      counts ? expiredUntil(scope, filter.time) : null,
      counts && !explainsGaps ? findAttributeGaps(scope, filter) : [],
      counts && !explainsGaps && path !== "/coverage" ? overflowedTerms(scope, filter) : [],
      render(),
    ]);
    return (
      <>
        {until && <ExpiredNote project={scope.project.slug} until={until} />}
        {gaps.map((gap) => (
          <ListNote key={gap.key}>
            <AttributeGapText gap={gap} path={path} project={scope.project.slug} filter={filter} />
          </ListNote>
        ))}
        <OverflowNote project={scope.project.slug} filter={filter} fields={overflowed} />
        {page}
      </>
    );
  } catch (error) {
    if (error instanceof FilterError) return <BadFilter error={error} path={path} query={scope.query} />;
    throw error;
  }
}
