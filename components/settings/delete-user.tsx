"use client";

import { type ReactNode, type SubmitEvent, useState } from "react";
import { useProject } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { useApiForm } from "@/components/ui/use-api-form";
import { useJson } from "@/components/ui/use-json";
import { formatCount } from "@/lib/base/format";
import { href } from "@/lib/model/links";

function Confirmation({ user }: { user: string }): ReactNode {
  const found = useJson<{ traces: number }>(href("/api/v1/deletions", useProject(), {}, { user }));
  const form = useApiForm<{ traces: number }>({ method: "POST", path: "/api/v1/deletions", body: () => ({ user }) });
  const id = <Code>{user}</Code>;
  if (form.reply) {
    return (
      <Notice tone="success">
        Deleted {formatCount(form.reply.traces, "trace")} of {id}, and every mention of the id.
      </Notice>
    );
  }
  if (found.error) return <Notice tone="danger">{found.error}</Notice>;
  if (!found.data) return <p className="text-muted">Counting…</p>;
  if (found.data.traces === 0) {
    return (
      <Form form={form} submit="Remove the id" variant="danger">
        <p>
          No trace has the user {id}. The id must match exactly. Alerts and incidents outlive their traces, and may
          still name it.
        </p>
      </Form>
    );
  }
  const traces = formatCount(found.data.traces, "trace");
  return (
    <Form form={form} submit={`Delete ${traces}`} variant="danger">
      <p>
        {id} has {traces} in this project. Each is deleted whole, and leaves the counts and rates. The id leaves alerts
        and incidents too. This cannot be undone.
      </p>
    </Form>
  );
}

export function DeleteUser(): ReactNode {
  const [user, setUser] = useState("");
  const [open, setOpen] = useState(false);

  function find(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    setUser(String(new FormData(event.currentTarget).get("user")).trim());
    setOpen(true);
  }

  return (
    <>
      <form onSubmit={find} className="flex max-w-md items-end gap-3">
        <Field label="User id" className="flex-1">
          <Input name="user" required autoComplete="off" autoCapitalize="none" className="font-mono" />
        </Field>
        <Button type="submit">Find traces</Button>
      </form>
      <Dialog title="Delete a user's traces" open={open} onOpenChange={setOpen}>
        <div aria-live="polite">
          <Confirmation key={user} user={user} />
        </div>
      </Dialog>
    </>
  );
}
