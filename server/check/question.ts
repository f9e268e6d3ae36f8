import { UserError } from "@/lib/base/user-error";

export interface CheckOptions {
  url: string;
  filter?: string[];
  by?: string;
  candidate?: string;
  baseline?: string;
  margin?: string;
  project?: string;
}

const OWN_OPTIONS = ["by", "candidate", "baseline", "margin", "project"] as const;

function parseAddress(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw new UserError("--url must begin with http:// or https://, as in https://lastword.example.com.");
  if (url.username || url.password)
    throw new UserError("--url cannot hold credentials. Put an API token in LASTWORD_TOKEN.");
  return url;
}

/** A query string, with or without its "?", or a page's whole address. */
function parseFilterText(given: string): URLSearchParams {
  const text = given.trim();
  if (/^(https?:\/\/|\/)/i.test(text) && URL.canParse(text, "http://localhost"))
    return new URL(text, "http://localhost").searchParams;
  const query = new URLSearchParams(text);
  // The server would take an empty value as no filter, and judge other services' runs too.
  const [empty] = [...query].find(([, value]) => value === "") ?? [];
  if (empty !== undefined) throw new UserError(`--filter gives no value for "${empty}". Write it as service=checkout.`);
  return query;
}

/**
 * The API's address for what the options ask. Lastword is never served under a path, so that of `--url` is dropped.
 * Its query is kept, so a page's address asks what the page shows. `--filter` overrides it, and the other options both.
 */
export function questionUrl(options: CheckOptions): URL {
  const { origin, searchParams: query } = parseAddress(options.url);
  const terms = (options.filter ?? []).flatMap((text) => [...parseFilterText(text)]);
  for (const [key] of terms) query.delete(key);
  for (const [key, value] of terms) query.append(key, value);
  for (const key of OWN_OPTIONS) {
    const value = options[key];
    if (value?.trim() === "") throw new UserError(`--${key} is empty. Is a variable not set?`);
    if (value !== undefined) query.set(key, value);
  }
  if (!query.get("candidate")) throw new UserError("Name what to judge with --candidate, as in --candidate v42.");
  return new URL(`/api/v1/compare?${query}`, origin);
}
