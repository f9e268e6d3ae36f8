import type { Database } from "@/db/core/connect";
import { listTables } from "@/db/core/tables";

/** For tests: how many rows of each table hold this text. A row prints its binary columns in hex. */
export async function rowsHolding({ writer }: Database, text: string): Promise<Record<string, number>> {
  const forms = [text, encodeURIComponent(text), Buffer.from(text).toString("hex")].map((form) => `%${form}%`);
  const found: Record<string, number> = {};
  for (const { name } of await listTables(writer)) {
    const { count } = await writer`select from ${writer(name)} t where t::text ilike any(${forms}::text[])`;
    if (count > 0) found[name] = count;
  }
  return found;
}
