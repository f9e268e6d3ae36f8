import pLimit from "p-limit";
import { listFiringAlerts } from "@/db/alerts/alerts";
import { listEnabledRules, type RuleRow, type SavedEvaluation, saveEvaluations } from "@/db/alerts/rules";
import { changeAlerting } from "@/db/alerts/store";
import { listDowntimes } from "@/db/alerts/uptime";
import type { QueryScope } from "@/db/core/scope";
import { listProjects } from "@/db/projects/projects";
import type { Downtimes } from "@/lib/alerts/downtime";
import { advanceGroups, type GroupStep, groupsToTrack, type Reading } from "@/lib/alerts/groups";
import { ruleStateOf } from "@/lib/alerts/machine";
import { windowAt } from "@/lib/alerts/measurement";
import { describeLostAttribute } from "@/lib/alerts/scope";
import { reachOf } from "@/lib/alerts/unusual";
import { doubtOf } from "@/lib/alerts/verdict";
import { MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { safeError } from "../runtime/safe-error";
import { allowForDowntime } from "./allow-for-downtime";
import { applyMoves } from "./apply-moves";
import type { AlertContext } from "./context";
import { followCalls } from "./follow-calls";
import { createMeter } from "./meter";
import { holdProvisionalGroups } from "./provisional-groups";
import { questionsOf, readRule } from "./read-rule";
import { holdRenamedGroups, markLapses, withCallsOfCause } from "./review-groups";
import { discountRevisedCalls } from "./revised-calls";
import { applySteps, endAlertsOf } from "./transitions";

/** Leaves half of the readers' pool to the pages. */
const RULES_AT_ONCE = 3;

function toSaved(rule: RuleRow, steps: GroupStep[], reach: TimeWindow, error: string | null): SavedEvaluation {
  const worst = steps.find(({ phase }) => phase.name === "firing") ?? steps[0];
  return {
    id: rule.id,
    version: rule.version,
    state: ruleStateOf(steps),
    error,
    reading: worst?.measurement
      ? { ...worst.measurement, group: worst.group, cannot_judge: doubtOf(rule, worst.verdict, worst.measurement) }
      : null,
    groups: groupsToTrack(steps, reach),
  };
}

function failedReadings({ groups }: RuleRow): Reading[] {
  return (groups.length > 0 ? groups : [{ group: "" }]).map(({ group }) => ({
    group,
    verdict: "error",
    measurement: null,
  }));
}

/** Measuring holds no lock. What it found is saved only onto rules that nobody has touched meanwhile. */
async function evaluateProject(
  { settings, log }: AlertContext,
  scope: QueryScope,
  rules: RuleRow[],
  downtimes: Downtimes,
): Promise<void> {
  const windowOf = (rule: RuleRow): TimeWindow => windowAt(rule, scope.now, settings.alertIntervalSeconds);
  const meter = createMeter(
    scope,
    rules.flatMap((rule) => questionsOf(rule, windowOf(rule), downtimes)),
  );
  const firing = await listFiringAlerts(scope);
  const evaluations = await pLimit(RULES_AT_ONCE).map(rules, async (stored) => {
    const window = windowOf(stored);
    let error = describeLostAttribute(stored, scope.project);
    if (error) {
      const saved = { ...toSaved(stored, [], window, error), state: "error" as const };
      return { rule: stored, moves: [], steps: [], saved, isLost: true };
    }
    const unmoved = { rule: stored, alerts: firing.filter(({ rule_id }) => rule_id === stored.id), moves: [] };
    const { rule, alerts, moves } = await followCalls(scope, meter, window, unmoved).catch((err: unknown) => {
      log.warn({ err, rule: stored.id }, "The calls of an alert could not be looked up");
      return unmoved;
    });
    const readings = await readRule(meter, rule, window, downtimes, alerts)
      .then((read) => discountRevisedCalls(scope, meter, rule, window, read))
      .then((read) => allowForDowntime(meter, rule, window, downtimes, read))
      .then((read) => markLapses(meter, rule, alerts, downtimes, read))
      .then((read) => holdRenamedGroups(scope, rule, alerts, read))
      .then((read) => holdProvisionalGroups(scope, rule, window, settings.alertIntervalSeconds * 1000, alerts, read))
      .catch((err: unknown) => {
        error = safeError(err).message;
        if (error !== rule.error) log.error({ err, rule: rule.id }, "An alert rule could not be evaluated");
        return failedReadings(rule);
      });
    const steps = await withCallsOfCause(scope, rule, advanceGroups(rule, rule.groups, readings, +scope.now));
    return { rule, moves, steps, saved: toSaved(rule, steps, reachOf(rule, window, downtimes), error), isLost: false };
  });
  await changeAlerting(scope, async (store) => {
    const savedIds = await saveEvaluations(
      store,
      evaluations.map(({ saved }) => saved),
    );
    const saved = evaluations.filter(({ rule }) => savedIds.has(rule.id));
    for (const { rule, isLost } of saved)
      if (isLost && rule.state === "firing") await endAlertsOf(store, settings, rule.id, "attribute_removed");
    for (const { rule, moves } of saved) await applyMoves(store, settings, rule, moves);
    await applySteps(store, settings, saved);
  });
}

/** Another copy of the app has just seen a later moment. A clock that was set far back must not stop evaluation. */
function isAhead({ evaluated_at }: RuleRow, now: Date): boolean {
  const leadMs = evaluated_at ? Date.parse(evaluated_at) - +now : 0;
  return leadMs > 0 && leadMs < MINUTE_MS;
}

/** One pass over every rule that is turned on. Any number of copies of the app may run it at once. */
export async function evaluateRules(context: AlertContext, now: Date): Promise<void> {
  const { db } = context;
  const rules = (await listEnabledRules(db)).filter((rule) => !isAhead(rule, now));
  if (rules.length === 0) return;
  const downtimes = await listDowntimes(db, now);
  const failures: unknown[] = [];
  for (const project of await listProjects(db)) {
    const own = rules.filter(({ project_id }) => project_id === project.id);
    if (own.length > 0)
      await evaluateProject(context, { db, project, now }, own, downtimes).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}
