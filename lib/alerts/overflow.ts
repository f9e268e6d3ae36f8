import { isOneOf } from "@/lib/base/values";
import { FREE_TEXT_KEYS } from "@/lib/model/dimensions";
import { parseFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import { fieldsNamed, type Overflowed, type OverflowField, withOverflow } from "@/lib/model/overflow";
import { isOwnName } from "@/lib/model/own-dimensions";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { Rule } from "./schemas/rule";

/** The fields that a rule filters or groups by, under which spans in its reach were filed as `(other)`. */
export function overflowedFields(rule: Pick<Rule, "filter" | "group_by">, rows: Overflowed[]): OverflowField[] {
  if (rows.length === 0) return [];
  const filter = parseFilter(rule.filter);
  const matches = seriesMatcher(withOverflow(filter, FREE_TEXT_KEYS), FREE_TEXT_KEYS);
  const inReach = rows.filter((row) => matches({ ...row, outcomes: 0 }));
  const named = fieldsNamed(filter, FREE_TEXT_KEYS);
  // A filter on an attribute misses nothing, so only a grouping by one can.
  return [...FREE_TEXT_KEYS, ...(isOwnName(rule.group_by) ? [rule.group_by] : [])].filter(
    (field) =>
      (isOneOf(named, field) || field === rule.group_by) && inReach.some((row) => row[field] === OVERFLOW_VALUE),
  );
}
