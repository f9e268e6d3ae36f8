import { z } from "zod";
import type { AuditPage } from "@/db/access/audit";
import { ACTOR_KINDS, type Account, type Invitation, type Member } from "@/lib/access/types";
import { accessFields } from "./access-fields";

const { role } = accessFields;
const user = { id: z.string(), name: z.string(), email: z.string(), server_admin: z.boolean() };

export const memberSchema = z.object({ ...user, role }).meta({ id: "Member" });

export function memberJson({ id, name, email, serverAdmin, role }: Member): z.infer<typeof memberSchema> {
  return { id, name, email, server_admin: serverAdmin, role };
}

export const accountSchema = z
  .object({ ...user, has_password: z.boolean(), has_sso: z.boolean(), created_at: z.iso.datetime() })
  .meta({ id: "Account" });

export function accountJson(account: Account): z.infer<typeof accountSchema> {
  const { id, name, email, serverAdmin, hasPassword, hasSso, createdAt } = account;
  const methods = { has_password: hasPassword, has_sso: hasSso };
  return { id, name, email, server_admin: serverAdmin, ...methods, created_at: createdAt.toISOString() };
}

export const invitationSchema = z
  .object({ id: z.string(), email: z.string(), role, created_by: z.string(), expires_at: z.iso.datetime() })
  .meta({ id: "Invitation" });

export function invitationJson({
  id,
  email,
  role,
  createdBy,
  expiresAt,
}: Invitation): z.infer<typeof invitationSchema> {
  return { id, email, role, created_by: createdBy, expires_at: expiresAt.toISOString() };
}

export const auditQuery = z.object({
  limit: z.coerce.number().int().min(1).max(500).default(100),
  cursor: z.coerce.number().int().positive().optional().describe("The next_cursor of the page before"),
});

const auditEventSchema = z
  .object({
    id: z.int(),
    time: z.iso.datetime(),
    project: z.string().nullable(),
    actor_kind: z.enum(ACTOR_KINDS),
    actor: z.string().describe("A person's email or a token's name"),
    address: z.string().nullable(),
    action: z.string(),
    subject: z.string().nullable().describe("What was acted on"),
    request: z.string().nullable().describe("The method and path"),
    fields: z.array(z.string()).describe("The body's fields, with the values of flags, numbers and enums"),
  })
  .meta({ id: "AuditEvent" });

export const auditPageSchema = z.object({ events: z.array(auditEventSchema), next_cursor: z.string().nullable() });

export function auditPageJson({ events, next }: AuditPage): z.infer<typeof auditPageSchema> {
  return {
    events: events.map(({ id, time, projectSlug, actorKind, actor, address, action, subject, request, fields }) => ({
      id,
      time: time.toISOString(),
      project: projectSlug,
      actor_kind: actorKind,
      ...{ actor, address, action, subject, request, fields },
    })),
    next_cursor: next === null ? null : String(next),
  };
}
