import { listChannelRows } from "@/db/alerts/channels";
import { queueMessage } from "@/db/alerts/deliveries";
import { listSilences } from "@/db/alerts/silences";
import { changeAlerting, type Store } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import { countByGroup } from "@/db/issues/list";
import { listNews, type News, takeNews, toldOfNewSince } from "@/db/issues/news";
import { findIssues } from "@/db/issues/store";
import { countUsers } from "@/db/issues/users";
import { issueMessage, LISTED_IN_DATA } from "@/lib/alerts/issue-message";
import { silencesProject } from "@/lib/alerts/silences";
import { MINUTE_MS } from "@/lib/base/time";
import { groupKey, isNew } from "@/lib/issues/group";
import { NO_COUNTS } from "@/lib/issues/ranking";
import type { IssueEvent } from "@/lib/issues/types";
import { filterWith } from "@/lib/model/filter";
import { type AlertContext, type SiteSettings, scopeOf, siteOf } from "../alerts/context";

/** One outage can open an issue in every operation. Those that follow a message this closely share the next. */
const NEW_ISSUES_EVERY_MS = 5 * MINUTE_MS;
/** The rest wait for the next message. */
const MOST_AT_ONCE = 5000;

async function listeners(store: Store, event: IssueEvent): Promise<string[]> {
  const channels = await listChannelRows(store);
  return channels.flatMap(({ id, enabled, issue_events }) => (enabled && issue_events.includes(event) ? id : []));
}

async function mustWait(store: Store, event: IssueEvent): Promise<boolean> {
  if (silencesProject(await listSilences(store))) return true;
  return event === "new" && (await toldOfNewSince(store, new Date(+store.now - NEW_ISSUES_EVERY_MS)));
}

async function announce(scope: QueryScope, settings: SiteSettings, { event, ids }: News): Promise<void> {
  // A channel hears of what happens from when it asks, and of no backlog.
  if ((await listeners(scope, event)).length === 0) return void (await takeNews(scope, event, ids));
  if (await mustWait(scope, event)) return;
  const found = await findIssues(scope, ids.slice(0, MOST_AT_ONCE));
  const outdated = new Set(event === "new" ? found.flatMap((issue) => (isNew(issue, scope.now) ? [] : issue.id)) : []);
  await takeNews(scope, event, [...outdated]);

  const lastDay = filterWith({ time: { range: "24h" } });
  const counts = await countByGroup(scope, lastDay);
  const due = found
    .map((issue) => ({ ...issue, ...(counts.get(groupKey(issue)) ?? NO_COUNTS) }))
    .filter(({ id, reached }) => !outdated.has(id) && (event !== "new" || reached > 0))
    .sort((a, b) => b.weights.reached - a.weights.reached);
  if (due.length === 0) return;
  const users = await countUsers(scope, lastDay, due);

  await changeAlerting(scope, async (store) => {
    if (await mustWait(store, event)) return;
    const taken = await takeNews(
      store,
      event,
      due.map(({ id }) => id),
    );
    if (taken.size === 0) return;
    const worst = due
      .filter(({ id }) => taken.has(id))
      .slice(0, LISTED_IN_DATA)
      .map((issue) => ({ ...issue, ...(users.get(issue.id) ?? { users: 0, atLeast: false }) }));
    const message = issueMessage(event, worst, taken.size, siteOf(scope, settings), scope.now);
    await queueMessage(store, await listeners(store, event), message, scope.now);
  });
}

/** Queues a message for the channels that asked to hear of regressed, escalated or new issues. */
export async function announceIssues(context: AlertContext, now: Date): Promise<void> {
  for (const news of await listNews(context.db)) {
    const scope = await scopeOf(context, news.projectId, now);
    if (!scope) continue;
    await announce(scope, context.settings, news).catch((err: unknown) =>
      context.log.error({ err, project: scope.project.slug }, "Issues could not be announced"),
    );
  }
}
