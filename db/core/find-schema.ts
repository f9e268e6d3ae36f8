import type { Sql } from "./connect";

interface Installation {
  schema: string;
  onPath: boolean;
  readable: boolean;
}

function listInstallations(sql: Sql): Promise<Installation[]> {
  return sql<Installation[]>`
    select n.nspname::text as schema, n.nspname = any(current_schemas(false)) as "onPath",
      bool_and(has_table_privilege(c.oid, 'select')) as readable
    from pg_class c join pg_namespace n on n.oid = c.relnamespace
    where c.relname in ('migrations', 'projects', 'spans', 'series') and c.relkind in ('r', 'p')
    group by n.nspname having count(*) = 4
    order by array_position(current_schemas(false), n.nspname), n.nspname`;
}

/** Whether anyone has sent to it or set it up. Starting a server does neither. */
async function isUsed(sql: Sql, schema: string): Promise<boolean> {
  const table = (name: string): ReturnType<Sql["unsafe"]> => sql.unsafe(`${quoted(schema)}.${name}`);
  const used = await sql`
    select where exists (select from ${table("series")}) or exists (select from ${table("auth_users")})
      or exists (select from ${table("audit_events")}) or (select count(*) from ${table("projects")}) > 1`;
  return used.count > 0;
}

export function quoted(schema: string): string {
  return `"${schema.replaceAll('"', '""')}"`;
}

function choices(schemas: string[]): string {
  return schemas
    .map(
      (schema) =>
        `search_path=${encodeURIComponent(/^[a-z_]\w*$/.test(schema) && schema === schema.toLowerCase() ? schema : quoted(schema))}`,
    )
    .join(" or ");
}

/**
 * The schema that holds Lastword's tables, or is to. Postgres would take the first on the search path that exists,
 * and so move to one named after the user on the day that someone creates it.
 */
export async function findSchema(sql: Sql): Promise<string> {
  const installations = await listInstallations(sql);
  const onPath = installations.filter(({ onPath }) => onPath);
  const readable = onPath.filter(({ readable }) => readable).map(({ schema }) => schema);
  if (readable.length > 1) {
    const used: string[] = [];
    for (const schema of readable) if (await isUsed(sql, schema)) used.push(schema);
    if (used.length > 1) {
      throw new Error(
        `the schemas ${used.join(" and ")} each hold Lastword's data. Choose one with the parameter ${choices(used)} in DATABASE_URL. The other is left as it is`,
      );
    }
    if (used[0]) return used[0];
  }
  const found = readable[0] ?? onPath[0]?.schema;
  if (found) return found;

  const [{ first, isChosen }] = await sql<[{ first: string | null; isChosen: boolean }]>`
    select current_schema() as first, source in ('client', 'user', 'database user') as "isChosen"
    from pg_settings where name = 'search_path'`;
  const elsewhere = installations.map(({ schema }) => schema);
  // A schema of the user's own, or a path set for them, means an installation of their own.
  if (elsewhere.length > 0 && (first === null || (first === "public" && !isChosen))) {
    throw new Error(
      `Lastword's tables are in the schema ${elsewhere.join(" and ")}, which this user does not search or may not use. Connect as their owner, or add the parameter ${choices(elsewhere)} to DATABASE_URL`,
    );
  }
  if (first === null) throw new Error("no schema on its search_path exists and is open to this user. Create one");
  return first;
}
