/**
 * Constant SQL for the rows of `issue_changes` that some changes to the entry counts amount to. Healthy series are
 * left out only later, since Citus cannot read `series` in a statement that empties a queue.
 */
export function issueChangesOf(countChanges: string): string {
  return `select series_id, min(bucket), max(bucket), bool_or(entries < 0) from ${countChanges} group by series_id`;
}
