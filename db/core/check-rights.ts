import { UserError } from "@/lib/base/user-error";
import type { Sql } from "./connect";

/** Grants are not enough: only a table's owner may migrate it, or add and drop its daily partitions. */
export async function checkRights(sql: Sql, tables: string[]): Promise<void> {
  const [me] = await sql<[{ user: string; schema: string; mayCreate: boolean; readOnly: boolean }]>`
    select quote_ident(current_user) as user, quote_ident(current_schema()) as schema,
      has_schema_privilege(current_schema(), 'create') as "mayCreate",
      current_setting('transaction_read_only')::boolean as "readOnly"`;
  if (me.readOnly) {
    throw new UserError("The database is read-only, as a standby is. Point DATABASE_URL at one that takes writes.");
  }
  const [foreign] = await sql<{ name: string; owner: string }[]>`
    select relname as name, quote_ident(pg_get_userbyid(relowner)) as owner
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where nspname = current_schema() and relname = any(${tables}::text[]) and not pg_has_role(relowner, 'usage')
    order by relname limit 1`;
  if (foreign) {
    throw new UserError(
      `The database user ${me.user} must own Lastword's tables, but ${me.schema}.${foreign.name} belongs to ${foreign.owner}. ` +
        `Connect as ${foreign.owner}, or have an administrator give each table to ${me.user} with ALTER TABLE ... OWNER TO.`,
    );
  }
  if (!me.mayCreate) {
    throw new UserError(
      `The database user ${me.user} may not create tables. Have an administrator run: GRANT CREATE ON SCHEMA ${me.schema} TO ${me.user}`,
    );
  }
}
