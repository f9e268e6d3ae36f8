import { useEffect, useEffectEvent, useState } from "react";

export class ApiError extends Error {
  constructor(
    message: string,
    readonly fields: { field: string; message: string }[] = [],
  ) {
    super(message);
  }
}

/** Throws an error whose message can be shown: the API's own explanation, where it gave one. */
export async function fetchJson<Body>(url: string, init?: RequestInit): Promise<Body> {
  const response = await fetch(url, init).catch(() => null);
  if (!response) throw new Error("The server could not be reached.");
  if (response.ok) return response.status === 204 ? (undefined as Body) : response.json();
  const problem: { detail?: string; errors?: ApiError["fields"] } = await response.json().catch(() => ({}));
  throw new ApiError(problem.detail ?? `The server answered ${response.status}.`, problem.errors);
}

interface Fetched<Body> {
  /** The last body that arrived. While `loading`, it belongs to an earlier URL. */
  data?: Body;
  error?: string;
  loading: boolean;
  retry: () => void;
}

/** Fetches whenever `url` changes. Null fetches nothing. */
export function useJson<Body>(url: string | null): Fetched<Body> {
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ url?: string; attempt?: number; data?: Body; error?: string }>({});

  useEffect(() => {
    if (!url) return;
    const request = new AbortController();
    fetchJson<Body>(url, { signal: request.signal })
      .then(
        (data) => ({ data }),
        (error: Error) => ({ error: error.message }),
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
