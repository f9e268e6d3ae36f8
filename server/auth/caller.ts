import type { UsedCredential } from "@/db/access/credentials";
import type { Role } from "@/lib/access/roles";
import type { User } from "@/lib/access/types";

interface Named {
  /** For attributing notes and changes. */
  name: string;
  /** Is an admin of every project, and manages the server's projects and accounts. */
  serverAdmin: boolean;
}

export interface Person extends User {
  kind: "person";
  sessionId: string;
}

export interface TokenHolder extends Named, Pick<UsedCredential, "id" | "projectId" | "projectSlug" | "expiresAt"> {
  kind: "token";
  role: Role;
}

/** Who a request comes from. */
export type Caller = Person | TokenHolder | (Named & { kind: "local" });

export const LOCAL_CALLER: Caller = { kind: "local", name: "Local user", serverAdmin: true };

/** Names a caller in records that must not be mistaken: anyone may change their display name. */
export function signature(caller: Caller): string {
  return caller.kind === "person" ? caller.email : caller.name;
}
