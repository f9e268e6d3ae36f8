"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { useApiForm } from "@/components/ui/use-api-form";
import { useJson } from "@/components/ui/use-json";
import { href } from "@/lib/model/links";
import { describeContents, type ProjectContents } from "@/lib/projects/contents";

function Contents({ slug }: { slug: string }): ReactNode {
  const { data, error } = useJson<ProjectContents>(href("/api/ui/project-contents", slug));
  if (error) return <Notice tone="warning">{error}</Notice>;
  return (
    <ul
      aria-label="What is deleted"
      aria-live="polite"
      className="list-disc rounded-md border bg-surface py-2.5 pr-3 pl-7 tabular-nums marker:text-faint"
    >
      {(data ? describeContents(data) : ["Counting…"]).map((phrase) => (
        <li key={phrase}>{phrase}</li>
      ))}
      <li>Its rates over time, and all its settings</li>
    </ul>
  );
}

export function DeleteProject({ name, slug }: { name: string; slug: string }): ReactNode {
  const [typed, setTyped] = useState("");
  const form = useApiForm({
    method: "DELETE",
    path: `/api/v1/project?confirm=${slug}`,
    refresh: false,
    // A full load, so that no page of the project stays in the router's memory.
    onSuccess: () => location.assign("/"),
  });
  const label = (
    <>
      Type <Code>{slug}</Code> to confirm
    </>
  );
  return (
    <Dialog
      title={`Delete ${name}?`}
      description="Everything in it is deleted, except its audit log. This cannot be undone."
      trigger={
        <Button variant="danger" className="self-start">
          Delete project
        </Button>
      }
      onOpenChange={() => setTyped("")}
    >
      <Form
        form={form}
        submit="Delete this project"
        variant="danger"
        disabled={typed.trim() !== slug || form.succeeded}
      >
        <Contents slug={slug} />
        <Field label={label}>
          <Input
            value={typed}
            onChange={({ target }) => setTyped(target.value)}
            autoComplete="off"
            autoCapitalize="none"
          />
        </Field>
      </Form>
    </Dialog>
  );
}
