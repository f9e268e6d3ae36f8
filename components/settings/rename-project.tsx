"use client";

import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";

export function RenameProject({ name, slug }: { name: string; slug: string }): ReactNode {
  const form = useApiForm({ method: "PATCH", path: "/api/v1/project", body: (data) => ({ name: data.get("name") }) });
  return (
    <Form form={form} submit="Save" success="Saved" className="max-w-md">
      <Field label="Name" error={form.fieldError("name")}>
        <Input name="name" defaultValue={name} required autoComplete="off" />
      </Field>
      <Field label="Slug" hint="Links and senders use it, so it cannot change.">
        <Input value={slug} readOnly className="bg-surface font-mono text-muted" />
      </Field>
    </Form>
  );
}
