import { usePathname, useSearchParams } from "next/navigation";
import { useEffect, useState } from "react";
import { parseFilter, type TraceFilter } from "@/lib/model/filter";
import { entryOf } from "./nav-entries";
import { useOpenProjects } from "./open-projects";

const TIME_KEYS = ["range", "from", "to"];
const SCOPE_KEYS = [...TIME_KEYS, "service", "environment"];
const STORAGE_KEY = "lastword_scope";

/** What a page shows as applied. An issue has a service and environment of its own. */
function keysApplied(path: string): string[] {
  if (path.startsWith("/issues/")) return TIME_KEYS;
  return path.startsWith("/causes/") || (entryOf(path)?.path === path && entryOf(path)?.scoped) ? SCOPE_KEYS : [];
}

/** The query string to carry on: what this page applies, and the rest as it was before. */
export function scopeAfter(before: string, project: string, path: string, query: URLSearchParams): string {
  const earlier = new URLSearchParams(before);
  const applied = keysApplied(path);
  // Another project has other services and environments.
  const kept = earlier.get("project") === project ? SCOPE_KEYS : TIME_KEYS;
  const scope = new URLSearchParams([
    ...[...earlier].filter(([key]) => kept.includes(key) && !applied.includes(key)),
    ...[...query].filter(([key]) => applied.includes(key)),
    ["project", project],
  ]);
  try {
    parseFilter(scope);
    return `${scope}`;
  } catch {
    // The page says what is wrong with it, and the other tabs must still open.
    return "";
  }
}

/** The range, service and environment for links to other tabs. Each browser tab keeps its own, through a reload too. */
export function useCarriedScope(): TraceFilter {
  const [project, path, query] = [useOpenProjects().linked ?? "", usePathname(), useSearchParams()];
  const [before, setBefore] = useState("");
  useEffect(() => {
    try {
      const scope = scopeAfter(sessionStorage.getItem(STORAGE_KEY) ?? "", project, path, query);
      sessionStorage.setItem(STORAGE_KEY, scope);
      setBefore(scope);
    } catch {
      // With storage blocked, only what the page itself applies is carried.
    }
  }, [project, path, query]);
  return parseFilter(scopeAfter(before, project, path, query));
}
