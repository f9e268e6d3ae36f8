"use client";

import { type ReactNode, useState } from "react";
import { Code } from "@/components/ui/code";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Checkbox, Input, Select } from "@/components/ui/input";
import { Notice } from "@/components/ui/notice";
import { useApiForm } from "@/components/ui/use-api-form";
import { formatCount } from "@/lib/base/format";
import { MAX_RETENTION_DAYS } from "@/lib/model/project";

interface RetentionFormProps {
  /** Null follows the server, and 0 keeps everything. */
  ownDays: number | null;
  /** Null while none has been chosen, which keeps everything. */
  serverDays: number | null;
}

export function RetentionForm({ ownDays, serverDays }: RetentionFormProps): ReactNode {
  const [choice, setChoice] = useState(ownDays === null ? "server" : ownDays === 0 ? "always" : "days");
  const [typed, setTyped] = useState(String(ownDays || serverDays || 30));
  const chosen = choice === "server" ? null : choice === "always" ? 0 : Number(typed);
  const form = useApiForm({ method: "PATCH", path: "/api/v1/project", body: () => ({ retention_days: chosen }) });
  const next = chosen ?? serverDays ?? 0;
  const shortens = next > 0 && next < ((ownDays ?? serverDays) || Number.POSITIVE_INFINITY);
  return (
    <Form
      form={form}
      submit={shortens ? "Save and delete older traces" : "Save"}
      variant={shortens ? "danger" : "primary"}
      success="Saved"
      className="max-w-md"
    >
      <div className="flex items-start gap-3">
        <Field label="Keep traces" className="flex-1">
          <Select value={choice} onChange={({ target }) => setChoice(target.value)}>
            <option value="server">
              As the server is set ({serverDays ? formatCount(serverDays, "day") : "for ever"})
            </option>
            <option value="days">For a number of days</option>
            <option value="always">For ever</option>
          </Select>
        </Field>
        {choice === "days" && (
          <Field label="Days" error={form.fieldError("retention_days")} className="w-28">
            <Input
              name="retention_days"
              type="number"
              min={1}
              max={MAX_RETENTION_DAYS}
              required
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
          </Field>
        )}
      </div>
      {serverDays === null && choice === "server" && (
        <Notice tone="warning">
          This data comes from a version that did not store its retention, so nothing is being deleted. Start the server
          once with <Code>RETENTION_DAYS</Code> to choose one.
        </Notice>
      )}
      {shortens && (
        <Notice tone="warning">
          Traces older than {formatCount(next, "day")} will be deleted. Raising it again does not bring them back.
          <Checkbox key={next} required className="mt-1 font-medium">
            Delete them
          </Checkbox>
        </Notice>
      )}
    </Form>
  );
}
