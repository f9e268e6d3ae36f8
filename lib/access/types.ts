import type { Role } from "./roles";

export const LINK_KINDS = ["setup", "invitation", "reset"] as const;
export type LinkKind = (typeof LINK_KINDS)[number];

export const CREDENTIAL_KINDS = ["ingest_key", "api_token"] as const;
export type CredentialKind = (typeof CREDENTIAL_KINDS)[number];

export const ACTOR_KINDS = ["person", "token", "local", "command"] as const;
export type ActorKind = (typeof ACTOR_KINDS)[number];

export const MIN_PASSWORD_LENGTH = 12;
export const MAX_PASSWORD_LENGTH = 128;

export interface User {
  id: string;
  name: string;
  email: string;
  serverAdmin: boolean;
}

export interface Account extends User {
  hasPassword: boolean;
  hasSso: boolean;
  createdAt: Date;
}

export interface Member extends User {
  role: Role;
}

export interface Invitation {
  id: string;
  email: string;
  role: Role;
  createdBy: string;
  expiresAt: Date;
}

/** An ingest key or an API token, without its secret. */
export interface Credential {
  id: string;
  name: string;
  /** Null for an ingest key. */
  role: Role | null;
  prefix: string;
  createdBy: string;
  createdAt: Date;
  lastUsedAt: Date | null;
  revokedAt: Date | null;
  /** Only a token can have one. */
  expiresAt: Date | null;
}

export interface AuditEvent {
  id: number;
  time: Date;
  projectSlug: string | null;
  actorKind: ActorKind;
  actor: string;
  address: string | null;
  action: string;
  /** What was acted on, by name. */
  subject: string | null;
  /** The method and path. */
  request: string | null;
  fields: string[];
}
