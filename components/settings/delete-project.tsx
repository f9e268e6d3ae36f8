"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";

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
      description="Its traces, rates, issues, alerts, channels and keys are deleted. This cannot be undone."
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
