"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import { useApiForm } from "@/components/ui/use-api-form";
import { href } from "@/lib/model/links";
import { suggestSlug } from "@/lib/model/project";

function ProjectForm(): ReactNode {
  const router = useRouter();
  const [name, setName] = useState("");
  const [ownSlug, setOwnSlug] = useState<string>();
  const slug = ownSlug ?? suggestSlug(name);
  const form = useApiForm<{ slug: string }>({
    method: "POST",
    path: "/api/v1/projects",
    body: () => ({ name, slug: slug.trim() }),
    onSuccess: (project) => router.push(href("/", project.slug)),
  });
  return (
    <Form form={form} submit="Create project">
      <Field label="Name" error={form.fieldError("name")}>
        <Input name="name" value={name} onChange={({ target }) => setName(target.value)} required autoComplete="off" />
      </Field>
      <Field label="Slug" hint="Links and senders use it, so it cannot change later." error={form.fieldError("slug")}>
        <Input
          name="slug"
          value={slug}
          onChange={({ target }) => setOwnSlug(target.value)}
          required
          autoComplete="off"
          autoCapitalize="none"
          className="font-mono"
        />
      </Field>
    </Form>
  );
}

export function CreateProject(): ReactNode {
  return (
    <Dialog
      title="New project"
      description="Use one for each product or team whose traces should stay apart."
      trigger={
        <Button>
          <Plus />
          New project
        </Button>
      }
    >
      <ProjectForm />
    </Dialog>
  );
}
