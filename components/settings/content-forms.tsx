"use client";

import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Textarea } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { useApiForm } from "@/components/ui/use-api-form";
import { holdsContent } from "@/lib/spans/allowed-keys";

const PATCH_PROJECT = { method: "PATCH", path: "/api/v1/project" } as const;

interface ChoiceProps {
  value: "on" | "off";
  title: string;
  chosen: boolean;
  children: ReactNode;
}

function Choice({ value, title, chosen, children }: ChoiceProps): ReactNode {
  return (
    <label className="flex cursor-pointer gap-3 rounded-lg border px-3.5 py-3 transition-colors hover:border-line-strong has-checked:border-accent has-checked:bg-accent-soft">
      <input
        type="radio"
        name="capture_content"
        value={value}
        defaultChecked={chosen}
        className="mt-[3px] size-3.5 shrink-0"
      />
      <span>
        <span className="block font-medium">{title}</span>
        <span className="text-muted">{children}</span>
      </span>
    </label>
  );
}

export function CaptureForm({
  capture,
  caps,
  readOnly,
}: {
  capture: boolean;
  caps: string;
  readOnly: boolean;
}): ReactNode {
  const form = useApiForm({
    ...PATCH_PROJECT,
    body: (data) => ({ capture_content: data.get("capture_content") === "on" }),
  });
  return (
    <Form form={form} submit="Save capture" success="Saved" disabled={readOnly} className="max-w-xl">
      <fieldset aria-label="Content capture" disabled={readOnly} className="flex flex-col gap-2">
        <Choice value="off" title="Outcomes only" chosen={!capture}>
          No prompt, answer, tool argument, error message or stack trace is stored. Every outcome, rate and alert works.
        </Choice>
        <Choice value="on" title="Outcomes and content" chosen={capture}>
          Also stores the conversation, error messages and other text attributes, for all who can view the project. A
          span keeps up to {caps}.
        </Choice>
      </fieldset>
    </Form>
  );
}

/** People paste lists with commas as often as with line breaks. */
function keysOf(text: FormDataEntryValue | null): string[] {
  return String(text)
    .split(/[\n,]/)
    .map((key) => key.trim())
    .filter(Boolean);
}

export function KeptAttributesForm({ keys, readOnly }: { keys: string[]; readOnly: boolean }): ReactNode {
  const form = useApiForm({
    ...PATCH_PROJECT,
    body: (data) => ({ kept_attributes: keysOf(data.get("kept_attributes")) }),
  });
  const risky = keys.filter(holdsContent);
  return (
    <Form form={form} submit="Save keys" success="Saved" disabled={readOnly} className="max-w-xl">
      <Field
        label="Attribute keys"
        hint="One on each line, exactly as sent. List none that holds user text."
        error={form.fieldError("kept_attributes")}
      >
        <Textarea
          name="kept_attributes"
          rows={5}
          defaultValue={keys.join("\n")}
          readOnly={readOnly}
          spellCheck={false}
          autoCapitalize="none"
          className="font-mono"
        />
      </Field>
      {risky.length > 0 && (
        <Notice tone="warning">{`Senders put prompts or answers in ${risky.join(", ")}. That text is now stored, even with capture off.`}</Notice>
      )}
    </Form>
  );
}
