import { wasTraceDeleted } from "@/db/access/audit";
import type { QueryScope } from "@/db/core/scope";

export async function whyTraceIsMissing({ db, project }: QueryScope, traceId: string): Promise<string> {
  if (!/^[\da-f]{32}$/i.test(traceId)) return "A trace id has 32 hexadecimal digits.";
  if (await wasTraceDeleted(db, project.id, traceId)) return "This trace was deleted.";
  const expired = project.retentionDays > 0 || project.purgedBefore ? ", be past the retention" : "";
  return `This trace may not have arrived yet${expired}, or be in another project.`;
}
