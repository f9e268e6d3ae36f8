import { and, asc, eq, sql } from "drizzle-orm";
import type { TrackedGroup } from "@/lib/alerts/groups";
import { type Rule, type RuleFields, ruleSchema } from "@/lib/alerts/schemas/rule";
import type { Database } from "../core/connect";
import { alertRules } from "../core/schema/alerts";
import { columnsOf, hasId, inProject, onlyRow, type Store } from "./store";

const shown = columnsOf(alertRules, ruleSchema);

export type RuleRow = typeof alertRules.$inferSelect;

export function listRules(store: Store): Promise<Rule[]> {
  return store.db.orm
    .select(shown)
    .from(alertRules)
    .where(inProject(alertRules, store))
    .orderBy(asc(alertRules.created_at));
}

export async function findRule(store: Store, id: string): Promise<Rule | null> {
  const [rule] = await store.db.orm
    .select(shown)
    .from(alertRules)
    .where(and(inProject(alertRules, store), hasId(alertRules.id, id)));
  return rule ?? null;
}

export function insertRule({ db, project }: Store, fields: RuleFields): Promise<Rule> {
  const row = { ...fields, channel_ids: [...fields.channel_ids], project_id: project.id };
  return onlyRow(db.orm.insert(alertRules).values(row).returning(shown));
}

/** Raises the version, so that an evaluation of the rule as it was is not saved. */
export function updateRule({ db }: Store, id: string, changes: Partial<RuleRow>): Promise<Rule> {
  const version = sql`${alertRules.version} + 1`;
  return onlyRow(
    db.orm
      .update(alertRules)
      .set({ ...changes, version })
      .where(eq(alertRules.id, id))
      .returning(shown),
  );
}

export async function deleteRule({ db }: Store, id: string): Promise<void> {
  await db.orm.delete(alertRules).where(eq(alertRules.id, id));
}

export async function trackedGroups({ db }: Store, id: string): Promise<TrackedGroup[]> {
  const { groups } = await onlyRow(
    db.orm.select({ groups: alertRules.groups }).from(alertRules).where(eq(alertRules.id, id)),
  );
  return groups;
}

/** Of every project. */
export function listEnabledRules(db: Database): Promise<RuleRow[]> {
  return db.orm.select().from(alertRules).where(eq(alertRules.enabled, true)).orderBy(asc(alertRules.created_at));
}

export type SavedEvaluation = Pick<RuleRow, "id" | "version" | "state" | "error" | "reading" | "groups">;

/** Gives the ids of those saved. The others were edited, or evaluated by another copy of the app, since they were read. */
export async function saveEvaluations({ db, now }: Store, evaluations: SavedEvaluation[]): Promise<Set<string>> {
  const saved = await db.orm.execute<{ id: string }>(sql`
    update alert_rules r
    set version = r.version + 1, state = e.state, error = e.error, reading = e.reading, groups = e.groups,
      evaluated_at = ${now.toISOString()}
    from jsonb_to_recordset(${JSON.stringify(evaluations)}::text::jsonb)
      as e (id uuid, version bigint, state text, error text, reading jsonb, groups jsonb)
    where r.id = e.id and r.version = e.version
    returning r.id`);
  return new Set(saved.map(({ id }) => id));
}
