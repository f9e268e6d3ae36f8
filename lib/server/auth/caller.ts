import type { Role } from "@/lib/access/roles";

interface Named {
  /** For attributing notes and changes. */
  name: string;
  /** Is an admin of every project, and manages the server's projects and accounts. */
  serverAdmin: boolean;
}

export interface Person extends Named {
  kind: "person";
  id: string;
  email: string;
}

export interface TokenHolder extends Named {
  kind: "token";
  id: string;
  projectId: number;
  role: Role;
}

/** Who a request comes from. */
export type Caller = Person | TokenHolder | (Named & { kind: "local" });

export const LOCAL_CALLER: Caller = { kind: "local", name: "Local user", serverAdmin: true };
