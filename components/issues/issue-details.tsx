"use client";

import { Pencil, StickyNote, Ticket, UserRound } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useId, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input, Textarea } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";
import type { IssueDetails } from "@/lib/issues/types";

interface DetailsProps {
  issue: IssueDetails & { id: string; title: string };
  /** Offered as the owner. */
  owners: string[];
}

function DetailsForm({ issue, owners, onSaved }: DetailsProps & { onSaved: () => void }): ReactNode {
  const [listId, router] = [useId(), useRouter()];
  const current = { owner: issue.owner, ticket_url: issue.ticketUrl, note: issue.note };
  const [first] = useState(current);
  const form = useApiForm({
    method: "PATCH",
    path: `/api/v1/issues/${issue.id}/details`,
    // Only what was edited is sent, so that what someone else wrote meanwhile in another field stays.
    body: (data) => {
      const edits = Object.entries(first).flatMap(([name, before]) => {
        const value = String(data.get(name)).trim() || null;
        return value === before ? [] : [[name, value]];
      });
      return { ...Object.fromEntries(edits), was: current };
    },
    onSuccess: onSaved,
  });
  // After a clash the other's text is shown under the field, and saving again replaces it.
  // An ended session is no text of the API's, and a refresh would then leave for the sign-in page.
  useEffect(() => {
    if (typeof form.error === "string") router.refresh();
  }, [form.error, router]);
  const hint = (name: keyof typeof current): string | false =>
    current[name] !== first[name] && !form.succeeded && `Someone else's is now: ${current[name] ?? "none"}`;
  return (
    <Form form={form} submit="Save">
      <Field label="Owner" hint={hint("owner") || "A person or a team."} error={form.fieldError("owner")}>
        <Input name="owner" defaultValue={first.owner ?? ""} list={listId} autoComplete="off" />
      </Field>
      <datalist id={listId}>
        {owners.map((owner) => (
          <option key={owner} value={owner} />
        ))}
      </datalist>
      <Field label="Ticket" hint={hint("ticket_url")} error={form.fieldError("ticket_url")}>
        <Input
          name="ticket_url"
          inputMode="url"
          defaultValue={first.ticket_url ?? ""}
          placeholder="https://"
          autoComplete="off"
          autoCapitalize="none"
        />
      </Field>
      <Field label="Note" hint={hint("note")} error={form.fieldError("note")}>
        <Textarea name="note" rows={4} defaultValue={first.note ?? ""} />
      </Field>
    </Form>
  );
}

/** Who has the issue, its ticket and a note. */
export function IssueDetailsPanel({ canEdit, ...props }: DetailsProps & { canEdit: boolean }): ReactNode {
  const [open, setOpen] = useState(false);
  const { owner, ticketUrl, note, title } = props.issue;
  const isEmpty = !owner && !ticketUrl && !note;
  if (isEmpty && !canEdit) return null;
  const edit = (
    <Button
      variant="ghost"
      size="sm"
      className="-ml-2"
      aria-label={isEmpty ? undefined : "Edit the owner, ticket and note"}
    >
      <Pencil />
      {isEmpty ? "Add an owner, ticket or note" : "Edit"}
    </Button>
  );
  return (
    <section aria-label="Details" className="flex flex-col gap-1">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1">
        {owner && (
          <span className="wrap-anywhere flex items-center gap-1.5 font-medium">
            <UserRound aria-label="Owner" role="img" className="text-faint" />
            {owner}
          </span>
        )}
        {ticketUrl && (
          <span className="flex min-w-0 max-w-full items-center gap-1.5">
            <Ticket aria-label="Ticket" role="img" className="text-faint" />
            <a href={ticketUrl} target="_blank" rel="noreferrer" className="link max-w-96 truncate">
              {ticketUrl.replace(/^https?:\/\//i, "")}
            </a>
          </span>
        )}
        {canEdit && (
          <Dialog title="Owner, ticket and note" description={title} trigger={edit} open={open} onOpenChange={setOpen}>
            <DetailsForm {...props} onSaved={() => setOpen(false)} />
          </Dialog>
        )}
      </div>
      {note && (
        <p className="flex gap-1.5 text-muted">
          <StickyNote aria-label="Note" role="img" className="mt-[3px] text-faint" />
          <span className="wrap-anywhere max-w-3xl whitespace-pre-wrap">{note}</span>
        </p>
      )}
    </section>
  );
}
