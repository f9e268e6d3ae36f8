import { useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, useState, useTransition } from "react";
import { useProject } from "@/components/shell/viewer";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import { ApiError, explainError, fetchJson } from "./use-json";

interface ApiFormOptions<Reply> {
  method: "POST" | "PUT" | "PATCH" | "DELETE";
  /** The project being viewed is added, unless the path names one. */
  path: string;
  /** Builds the JSON body from the controls. Name each control after its field, so that errors find it. */
  body?: (data: FormData) => unknown;
  onSuccess?: (reply: Reply) => void;
  /** False leaves the page as it is after a success. */
  refresh?: boolean;
}

export interface ApiForm<Reply> {
  onSubmit(event: SubmitEvent<HTMLFormElement>): void;
  /** For a button or a switch outside any form. */
  send(body?: unknown): void;
  /** Until the page shows the result. */
  pending: boolean;
  succeeded: boolean;
  reply?: Reply;
  /** What went wrong, unless it all belongs to controls of the form. */
  error?: ReactNode;
  /** The messages for a field and for anything inside it, such as `channel_ids.0`. */
  fieldError(name: string): string | undefined;
  reset(): void;
}

type Result<Reply> = { succeeded?: boolean; reply?: Reply; error?: ReactNode; fields?: ApiError["fields"] };

function belongsTo(field: string, name: string): boolean {
  return field === name || field.startsWith(`${name}.`);
}

function failure(error: Error, form?: HTMLFormElement): Result<never> {
  const fields = error instanceof ApiError ? error.fields : [];
  const controls = [...(form?.querySelectorAll<HTMLInputElement>("[name]:not([type=hidden])") ?? [])];
  controls.find(({ name }) => fields.some(({ field }) => belongsTo(field, name)))?.focus();
  const allPlaced = fields.every(({ field }) => controls.some(({ name }) => belongsTo(field, name)));
  return { fields, error: fields.length > 0 && allPlaced ? undefined : explainError(error) };
}

/** Sends a change to an API route, then refreshes the page. A failure keeps what was typed. */
export function useApiForm<Reply = unknown>(options: ApiFormOptions<Reply>): ApiForm<Reply> {
  const { method, path, onSuccess, refresh = true } = options;
  const [router, project] = [useRouter(), useProject()];
  const [pending, startTransition] = useTransition();
  const [result, setResult] = useState<Result<Reply>>({});

  function send(body: unknown, form?: HTMLFormElement): void {
    if (pending) return;
    const url = new URL(path, location.href);
    if (!url.searchParams.has("project") && project !== DEFAULT_PROJECT) url.searchParams.set("project", project);
    startTransition(async () => {
      const init = { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
      await fetchJson<Reply>(url.href, init).then(
        (reply) =>
          startTransition(() => {
            setResult({ succeeded: true, reply });
            onSuccess?.(reply);
            if (refresh) router.refresh();
          }),
        (error: Error) => setResult(failure(error, form)),
      );
    });
  }

  return {
    onSubmit: (event) => {
      event.preventDefault();
      send(options.body?.(new FormData(event.currentTarget, event.nativeEvent.submitter)), event.currentTarget);
    },
    send: (body) => send(body),
    pending,
    succeeded: result.succeeded ?? false,
    reply: result.reply,
    error: result.error,
    fieldError: (name) =>
      result.fields?.flatMap(({ field, message }) => (belongsTo(field, name) ? [message] : [])).join(" ") || undefined,
    reset: () => setResult({}),
  };
}
