import { createElement, type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { SessionEnded } from "./session-ended";

export class ApiError extends Error {
  constructor(
    message: string,
    readonly fields: { field: string; message: string }[] = [],
  ) {
    super(message);
  }
}

class SessionEndedError extends ApiError {}

/** What to show for an error of `fetchJson`. */
export function explainError(error: Error): ReactNode {
  // The key starts the message afresh when a second try fails too.
  return error instanceof SessionEndedError ? createElement(SessionEnded, { key: Date.now() }) : error.message;
}

/** Throws an error whose message can be shown: the API's own explanation, where it gave one. */
export async function fetchJson<Body>(url: string, init?: RequestInit): Promise<Body> {
  const response = await fetch(url, init).catch(() => null);
  if (!response) throw new Error("The server could not be reached.");
  if (response.ok) return response.status === 204 ? (undefined as Body) : response.json();
  // A wrong password is a 401 too, but with no challenge.
  if (response.headers.get("www-authenticate") === "Bearer") throw new SessionEndedError("Your session has ended.");
  const problem: { detail?: string; errors?: ApiError["fields"] } = await response.json().catch(() => ({}));
  throw new ApiError(problem.detail ?? `The server answered ${response.status}.`, problem.errors);
}

interface Fetched<Body> {
  /** The last body that arrived. While `loading`, it belongs to an earlier URL. */
  data?: Body;
  error?: ReactNode;
  loading: boolean;
  retry: () => void;
}

/** Fetches whenever `url` changes. Null fetches nothing. */
export function useJson<Body>(url: string | null): Fetched<Body> {
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ url?: string; attempt?: number; data?: Body; error?: ReactNode }>({});

  useEffect(() => {
    if (!url) return;
    const request = new AbortController();
    fetchJson<Body>(url, { signal: request.signal })
      .then(
        (data) => ({ data }),
        (error: Error) => ({ error: explainError(error) }),
      )
      .then((outcome) => request.signal.aborted || setResult({ url, attempt, ...outcome }));
    return () => request.abort();
  }, [url, attempt]);

  const settled = result.url === url && result.attempt === attempt;
  return {
    data: result.data,
    error: settled ? result.error : undefined,
    loading: url !== null && !settled,
    retry: () => setAttempt(attempt + 1),
  };
}

/** Asks again and again while the tab is visible. A failed request is just tried at the next turn. */
export function usePoll<Body>(url: string, everyMs: number, onData: (data: Body) => void): void {
  const deliver = useEffectEvent(onData);
  useEffect(() => {
    const request = new AbortController();
    let timer = setTimeout(poll, everyMs);
    async function poll(): Promise<void> {
      if (!document.hidden) await fetchJson<Body>(url, { signal: request.signal }).then(deliver, () => {});
      if (!request.signal.aborted) timer = setTimeout(poll, everyMs);
    }
    return () => {
      request.abort();
      clearTimeout(timer);
    };
  }, [url, everyMs]);
}
