import { findRule } from "@/db/alerts/rules";
import { insertSilence, listSilences } from "@/db/alerts/silences";
import { changeAlerting } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import { LONGEST_SILENCE_MINUTES, type Silence, type SilenceBody } from "@/lib/alerts/schemas/silence";
import { MINUTE_MS } from "@/lib/base/time";
import { invalidFields } from "../api/problem";
import { checkRoom } from "./checks";

const MAX_SILENCES = 500;

function refuse(field: keyof SilenceBody, message: string): never {
  throw invalidFields([{ field, message }]);
}

function endOf({ minutes, ends_at }: SilenceBody, now: Date): Date {
  if (minutes && ends_at) refuse("ends_at", "Give either minutes or ends_at, not both.");
  if (minutes) return new Date(+now + minutes * MINUTE_MS);
  const end = new Date(ends_at ?? refuse("minutes", "Say how long it lasts, with minutes or ends_at."));
  if (end <= now || +end > +now + LONGEST_SILENCE_MINUTES * MINUTE_MS)
    refuse("ends_at", "Give a time within the next 30 days.");
  return end;
}

export function createSilence(scope: QueryScope, body: SilenceBody, author: string | null): Promise<Silence> {
  const { rule_id = null, group = null, reason } = body;
  return changeAlerting(scope, async (store) => {
    const ends_at = endOf(body, store.now).toISOString();
    const rule =
      rule_id === null
        ? null
        : ((await findRule(store, rule_id)) ?? refuse("rule_id", "There is no such rule in this project."));
    if (group && rule && !rule.group_by) refuse("group", "This rule has no groups.");
    checkRoom(await listSilences(store), MAX_SILENCES, "silences");
    return insertSilence(store, { rule_id, group, reason, author, ends_at });
  });
}
