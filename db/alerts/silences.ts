import { and, asc, gt } from "drizzle-orm";
import { type Silence, silenceSchema } from "@/lib/alerts/schemas/silence";
import { withRenamedGroups } from "@/lib/alerts/silences";
import { silences } from "../core/schema/alerts";
import { listRenames } from "../counts/renames";
import { columnsOf, hasId, inProject, onlyRow, type Store } from "./store";

const shown = columnsOf(silences, silenceSchema.omit({ renamed_groups: true }));

/** Those that have not expired. */
export async function listSilences(store: Store): Promise<Silence[]> {
  const inForce = and(inProject(silences, store), gt(silences.ends_at, store.now.toISOString()));
  const rows = await store.db.orm.select(shown).from(silences).where(inForce).orderBy(asc(silences.ends_at));
  const direct = await listRenames(
    store,
    rows.flatMap(({ group }) => group ?? []),
  );
  return withRenamedGroups(
    rows,
    await listRenames(
      store,
      direct.map(({ current }) => current),
    ),
  );
}

export function insertSilence(
  { db, project, now }: Store,
  silence: Omit<Silence, "id" | "created_at">,
): Promise<Silence> {
  const row = { ...silence, project_id: project.id, created_at: now.toISOString() };
  return onlyRow(db.orm.insert(silences).values(row).returning(shown));
}

export async function deleteSilence(store: Store, id: string): Promise<Silence | null> {
  const [deleted] = await store.db.orm
    .delete(silences)
    .where(and(inProject(silences, store), hasId(silences.id, id)))
    .returning(shown);
  return deleted ?? null;
}
