"use client";

import clsx from "clsx";
import { type ReactNode, useEffect, useState } from "react";
import { useProject } from "@/components/shell/viewer";
import { Notice } from "@/components/ui/notice";
import { type ApiError, fetchJson } from "@/components/ui/use-json";
import type { Backtest as Replay } from "@/lib/alerts/schemas/rule";
import { href } from "@/lib/model/links";
import { BacktestResult } from "./backtest";

const TYPING_PAUSE_MS = 350;

interface Preview {
  /** The body that it answers. */
  body?: string;
  replay?: Replay;
  error?: ApiError;
}

/** Replays the condition whenever the typing pauses. The last good answer stays, dimmed, until the next. */
export function usePreview(condition: object): Preview & { stale: boolean } {
  const url = href("/api/v1/alert-rules/preview", useProject());
  const body = JSON.stringify(condition);
  const [preview, setPreview] = useState<Preview>({});
  useEffect(() => {
    const request = new AbortController();
    const init = { method: "POST", headers: { "content-type": "application/json" }, body, signal: request.signal };
    const timer = setTimeout(() => {
      fetchJson<Replay>(url, init).then(
        (replay) => setPreview({ body, replay }),
        (error: ApiError) => request.signal.aborted || setPreview(({ replay }) => ({ body, replay, error })),
      );
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      request.abort();
    };
  }, [url, body]);
  return { ...preview, stale: preview.body !== body };
}

export function RulePreview({ replay, error, stale }: ReturnType<typeof usePreview>): ReactNode {
  return (
    <section
      aria-label="Preview"
      aria-busy={stale}
      className="flex min-h-88 flex-col gap-4 rounded-lg border bg-surface p-4"
    >
      {error && (
        <Notice tone="warning">
          {error.fields.length > 0 ? "Correct the field in red to see this rule's preview." : error.message}
        </Notice>
      )}
      {replay ? (
        <div className={clsx("flex flex-col gap-4 transition-opacity", error && "hidden", stale && "opacity-85")}>
          <p className="wrap-anywhere text-pretty border-b pb-4 font-medium text-lg">{replay.sentence}</p>
          <BacktestResult replay={replay} />
        </div>
      ) : (
        !error && <p className="m-auto text-faint">Replaying the last 7 days…</p>
      )}
    </section>
  );
}
