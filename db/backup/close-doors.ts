import type { CredentialKind } from "@/lib/access/types";
import type { Sql } from "../core/connect";

export interface WorkingCredential {
  project: string;
  kind: CredentialKind;
  name: string;
  prefix: string;
}

export interface ClosedDoors {
  sessions: number;
  links: number;
  heldChannels: number;
  /** Left open, since ending them would drop every sender's spans. Some may have been revoked since the backup. */
  credentials: WorkingCredential[];
}

/** A backup knows nothing of what was ended after it, nor whether the server that made it is still paging people. */
export async function closeDoors(sql: Sql): Promise<ClosedDoors> {
  await sql`delete from auth_verifications`;
  return {
    sessions: (await sql`delete from auth_sessions`).count,
    links: (await sql`delete from access_links`).count,
    heldChannels: (await sql`update channels set held_since = coalesce(held_since, now())`).count,
    credentials: [
      ...(await sql<WorkingCredential[]>`
        select p.slug as project, c.kind, c.name, c.prefix from credentials c join projects p on p.id = c.project_id
        where c.revoked_at is null and (c.expires_at is null or c.expires_at > now())
        order by p.slug, c.kind, c.created_at`),
    ],
  };
}
