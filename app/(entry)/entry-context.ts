import { redirect } from "next/navigation";
import { pageVisitor, type SearchParams } from "@/app/page-context";
import type { Database } from "@/db/core/connect";
import { hashSecret } from "@/server/auth/bearer";
import type { Person } from "@/server/auth/caller";
import { getRuntime } from "@/server/runtime/runtime";

interface EntryContext {
  db: Database;
  query: Awaited<SearchParams>;
  /** Whoever is already signed in. */
  person: Person | null;
  hasSso: boolean;
  /** Of a one-time link. */
  token: string;
  tokenHash: string;
}

/** Local mode has nothing to enter, so it goes on to the start page. */
export async function entryContext(searchParams: SearchParams): Promise<EntryContext> {
  const [query, visitor] = await Promise.all([searchParams, pageVisitor()]);
  if (visitor?.kind === "local") redirect("/");
  const { db, settings } = getRuntime();
  const token = String(query.token ?? "");
  const person = visitor?.kind === "person" ? visitor : null;
  return { db, query, person, hasSso: settings.oidc !== null, token, tokenHash: hashSecret(token) };
}
