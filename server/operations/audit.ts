import { insertAuditEvent, type NewAuditEvent } from "@/db/access/audit";
import type { Project } from "@/lib/model/project";
import { type Caller, signature } from "../auth/caller";
import { getRuntime } from "../runtime/runtime";

/** What a handler knows better than the route around it. Never a secret or content. */
export interface AuditNote {
  /** What was acted on, by name. */
  subject?: string;
  /** The email of someone who had no session yet. */
  email?: string;
  project?: Pick<Project, "id" | "slug">;
}

interface Change extends Pick<AuditNote, "project"> {
  action: string;
  /** The method and path. */
  request: string;
  address: string;
  caller?: Caller;
  body: unknown;
}

const MAX_TEXT_LENGTH = 200;
// Their values are enums. Any other text may be a secret or content.
const SHOWN_TEXT_FIELDS = new Set(["role", "state", "type", "metric"]);

function entriesOf(value: unknown): [string, unknown][] {
  return value && typeof value === "object" && !Array.isArray(value) ? Object.entries(value) : [];
}

/** The names of the fields that were sent, with the values of flags, numbers and enums. */
function describeFields(body: unknown): string[] {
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

function toEvent({ action, request, address, caller, body }: Change, note: AuditNote, reply: unknown): NewAuditEvent {
  return {
    projectId: note.project?.id,
    projectSlug: note.project?.slug,
    actorKind: caller?.kind ?? "person",
    actor: note.email ?? (caller ? signature(caller) : "unknown"),
    address,
    // A summary's further sentences are advice to the API's users.
    action: action.split(". ")[0] ?? action,
    subject: clip(note.subject ?? nameOf(reply) ?? nameOf(body)),
    request: clip(request),
    fields: describeFields(body),
  };
}

/** Makes a change and its audit record in one transaction. If either fails, neither is kept. */
export function audited<Reply>(
  change: Change,
  work: (audit: (note: AuditNote) => void) => Promise<Reply>,
): Promise<Reply> {
  const { db } = getRuntime();
  const note: AuditNote = { project: change.project };
  let reply: Reply | undefined;
  return db.audited.run(
    async () => {
      reply = await work((more) => void Object.assign(note, more));
      return reply;
    },
    (sql) => insertAuditEvent(db, toEvent(change, note, reply), sql),
  );
}
