import { moveThreshold } from "@/db/alerts/alerts";
import { listChannelRows } from "@/db/alerts/channels";
import { deleteRule, findRule, insertRule, listRules, trackedGroups, updateRule } from "@/db/alerts/rules";
import { changeAlerting, type Store } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import { isRecommended, missingRecommendations } from "@/lib/alerts/recommended";
import type { Alert } from "@/lib/alerts/schemas/incident";
import { patchRule, type Rule, type RuleFields, type RulePatch } from "@/lib/alerts/schemas/rule";
import { hasLostGroups } from "@/lib/alerts/scope";
import { judge } from "@/lib/alerts/verdict";
import { notADimension } from "@/lib/model/own-dimensions";
import { invalidFields } from "../api/problem";
import { checkRoom, found } from "./checks";
import type { SiteSettings } from "./context";
import { endAlertsOf } from "./transitions";

const MAX_RULES = 500;

/** Changing one of these makes it another question, to which the old alerts are no answer. */
const QUESTION_FIELDS = ["metric", "direction", "filter", "group_by", "only_if_unusual", "enabled"] as const;

async function checkChannels(store: Store, ids: readonly string[]): Promise<void> {
  const channels = await listChannelRows(store);
  const unknown = ids.find((id) => !channels.some((channel) => channel.id === id));
  if (unknown !== undefined)
    throw invalidFields([{ field: "channel_ids", message: `There is no channel "${unknown}" in this project.` }]);
}

function checkGroups({ project }: QueryScope, fields: Pick<RuleFields, "group_by">): void {
  if (hasLostGroups(fields, project))
    throw invalidFields([{ field: "group_by", message: notADimension(fields.group_by as string) }]);
}

export function createRule(scope: QueryScope, fields: RuleFields): Promise<Rule> {
  return changeAlerting(scope, async (store) => {
    checkRoom(await listRules(store), MAX_RULES, "rules");
    checkGroups(scope, fields);
    await checkChannels(store, fields.channel_ids);
    return insertRule(store, fields);
  });
}

/** Adds those that the project lacks, and gives them. They notify every channel unless told which. */
export function addRecommendedRules(scope: QueryScope, channelIds?: readonly string[]): Promise<Rule[]> {
  return changeAlerting(scope, async (store) => {
    const rules = await listRules(store);
    await checkChannels(store, channelIds ?? []);
    const channel_ids = channelIds ?? (await listChannelRows(store)).map(({ id }) => id);
    const added: Rule[] = [];
    for (const fields of missingRecommendations(rules)) {
      checkRoom([...rules, ...added], MAX_RULES, "rules");
      added.push(await insertRule(store, { ...fields, channel_ids }));
    }
    // Else one fault would page from an earlier recommended rule and from a new one.
    if (added.length > 0)
      for (const { id } of rules.filter(isRecommended)) await updateRule(store, id, { once_per_incident: true });
    return added;
  });
}

export function editRule(scope: QueryScope, settings: SiteSettings, id: string, patch: RulePatch): Promise<Rule> {
  return changeAlerting(scope, async (store) => {
    const rule = found(await findRule(store, id), "rule");
    const fields = patchRule(rule, patch);
    if (fields.enabled || fields.group_by !== rule.group_by) checkGroups(scope, fields);
    await checkChannels(store, fields.channel_ids);
    const changes = { ...fields, channel_ids: [...fields.channel_ids] };
    const sameQuestion = QUESTION_FIELDS.every((field) => fields[field] === rule[field]);
    if (sameQuestion && fields.threshold === rule.threshold) return updateRule(store, id, changes);
    // A new threshold that is breached too is no news to anyone.
    const stands = ({ last_breach }: Alert): boolean => sameQuestion && judge(fields, last_breach) === "bad";
    const kept = await endAlertsOf(store, settings, id, "rule_changed", stands);
    for (const alert of kept) await moveThreshold(store, alert, fields.threshold);
    const groups = (await trackedGroups(store, id)).filter(({ group }) => kept.some((alert) => alert.group === group));
    if (kept.length > 0) return updateRule(store, id, { ...changes, groups });
    return updateRule(store, id, {
      ...changes,
      state: "no_data",
      error: null,
      reading: null,
      groups: [],
      evaluated_at: null,
    });
  });
}

export function removeRule(scope: QueryScope, settings: SiteSettings, id: string): Promise<Rule> {
  return changeAlerting(scope, async (store) => {
    const rule = found(await findRule(store, id), "rule");
    await endAlertsOf(store, settings, id, "rule_changed");
    await deleteRule(store, id);
    return rule;
  });
}
