// An issue's id hashes its operation, so a renamed operation has new issues. They take over from the former ones.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "@/lib/base/group-by";
import { mergedTriage } from "@/lib/issues/transitions";
import type { IssueDetails, Triage } from "@/lib/issues/types";
import { withRows } from "../core/bulk";
import type { Sql } from "../core/connect";

export interface Heir {
  projectId: number;
  id: string;
  /** It had no row, and so has no triage of its own. */
  isFresh: boolean;
  /** The ids that its spans' issues would have under their former operations. */
  formerIds: string[];
}

interface FormerIssue extends IssueDetails {
  heirId: string;
  id: string;
  firstSeen: Date | null;
  renamedAt: Date;
  triage: Triage;
}

/** By the heir's id, the issues from before the rename that it has yet to take over from. */
export async function findFormerIssues(sql: Sql, heirs: Heir[]): Promise<Map<string, FormerIssue[]>> {
  const found = await withRows<{ heir: Heir; formerId: string }, FormerIssue>(
    sql,
    {
      project_id: ["int", ({ heir }) => heir.projectId],
      id: ["text", ({ heir }) => heir.id],
      former_id: ["text", ({ formerId }) => formerId],
    },
    heirs.flatMap((heir) => heir.formerIds.map((formerId) => ({ heir, formerId }))),
    (_, select) => `
      select pair.id as "heirId", former.id, former.first_seen as "firstSeen", former.renamed_at as "renamedAt", former.triage,
        former.owner, former.ticket_url as "ticketUrl", former.note
      from (${select}) pair
        join issues former on former.project_id = pair.project_id and former.id = pair.former_id
        left join issues heir on heir.project_id = pair.project_id and heir.id = pair.id
      where former.renamed_at is not null and (former.id = any(heir.former_ids)) is not true
      order by former.id`,
  );
  return groupBy(found, ({ heirId }) => heirId);
}

/** Gives a saved issue the triage, the details and the history of former ones. */
export async function takeOver(sql: Sql, { projectId, id, isFresh }: Heir, formers: FormerIssue[]): Promise<void> {
  const [{ renamedAt }] = formers as [FormerIssue];
  const formerIds = formers.map((former) => former.id);
  const [own] = await sql<[{ triage: Triage; isDecided: boolean }]>`
    select triage, exists (
      select from issue_activity where project_id = ${projectId} and issue_id = ${id} and actor is not null and time > ${renamedAt}
    ) as "isDecided"
    from issues where project_id = ${projectId} and id = ${id}`;
  const inherited = formers.map((former) => former.triage);
  const triage = own.isDecided ? own.triage : mergedTriage(isFresh ? inherited : [own.triage, ...inherited]);
  const formerly = (key: keyof IssueDetails): string | null => formers.find((former) => former[key])?.[key] ?? null;
  await sql`
    update issues set triage = ${JSON.stringify(triage)}::text::jsonb, version = version + 1, renamed_at = ${renamedAt},
      owner = coalesce(owner, ${formerly("owner")}), ticket_url = coalesce(ticket_url, ${formerly("ticketUrl")}),
      note = coalesce(note, ${formerly("note")}), news = nullif(news, 'new'),
      former_ids = former_ids || ${formerIds}::text[], unchecked_since = case when ${triage.state} <> 'open' then now() end
    where project_id = ${projectId} and id = ${id}`;
  // History is read in the order of its ids, so the issue's own is written again among the rest.
  const history = await sql<{ triage: Triage }[]>`
    with own as (delete from issue_activity where project_id = ${projectId} and issue_id = ${id} returning *)
    insert into issue_activity (project_id, issue_id, time, actor, undo, previous, triage)
    select project_id, ${id}, time, actor, undo, previous, triage
    from (
      select * from own union all
      select * from issue_activity where project_id = ${projectId} and issue_id = any(${formerIds}::text[])
    ) changes order by time, id
    returning triage`;
  const last = history.at(-1);
  if (!last || isDeepStrictEqual(last.triage, triage)) return;
  await sql`
    insert into issue_activity (project_id, issue_id, time, undo, previous, triage)
    values (${projectId}, ${id}, now(), false, ${JSON.stringify(last.triage)}::text::jsonb, ${JSON.stringify(triage)}::text::jsonb)`;
}
