import { insertAuditEvent, type NewAuditEvent } from "@/db/access/audit";
import type { Project } from "@/lib/traces/project";
import { type Caller, signature } from "../auth/caller";
import { clientAddress } from "../http/request-facts";
import { getRuntime } from "../runtime";

/** What a handler knows better than the route around it. Never a secret or content. */
export interface AuditNote {
  /** What was acted on, by name. */
  subject?: string;
  /** The email of someone who had no session yet. */
  email?: string;
  project?: Pick<Project, "id" | "slug">;
}

interface Change extends AuditNote {
  action: string;
  request: Request;
  caller?: Caller;
  body: unknown;
  reply: unknown;
}

const MAX_TEXT_LENGTH = 200;
// Their values are enums. Any other text may be a secret or content.
const SHOWN_TEXT_FIELDS = new Set(["role", "state", "type", "metric"]);

function entriesOf(value: unknown): [string, unknown][] {
  return value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : [];
}

/** The names of the fields that were sent, with the values of flags, numbers and enums. */
export function describeFields(body: unknown): string[] {
  return entriesOf(body).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const isPlain = value === null || typeof value === "boolean" || typeof value === "number";
    return isPlain || (typeof value === "string" && SHOWN_TEXT_FIELDS.has(key)) ? `${key}=${value}` : key;
  });
}

function nameOf(value: unknown): string | undefined {
  const name = entriesOf(value).find(([key]) => key === "name")?.[1];
  return typeof name === "string" ? name : undefined;
}

function clip(text: string | undefined): string | undefined {
  return text?.slice(0, MAX_TEXT_LENGTH).toWellFormed();
}

/** The change has been made, so a failure to record it is logged and does not fail the request. */
export async function recordChange({ action, request, caller, body, reply, ...note }: Change): Promise<void> {
  const { db, log } = getRuntime();
  const event: NewAuditEvent = {
    projectId: note.project?.id,
    projectSlug: note.project?.slug,
    actorKind: caller?.kind ?? "person",
    actor: note.email ?? (caller ? signature(caller) : "unknown"),
    address: clientAddress(request.headers),
    // A summary's further sentences are advice to the API's users.
    action: action.split(". ")[0] ?? action,
    subject: clip(note.subject ?? nameOf(reply) ?? nameOf(body)),
    request: clip(`${request.method} ${new URL(request.url).pathname}`),
    fields: describeFields(body),
  };
  await insertAuditEvent(db, event).catch((err: unknown) =>
    log.error({ err, action: event.action }, "A change could not be written to the audit log"),
  );
}
