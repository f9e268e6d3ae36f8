const SITE = "http://site.invalid";

/** Where to go after signing in: the given path and query if they stay on this site, else the start page. */
export function returnAddress(given: unknown): string {
  const url = typeof given === "string" && given.startsWith("/") ? URL.parse(given, SITE) : null;
  // Dot segments can leave a path that starts with two slashes, which a browser reads as a host.
  if (url?.origin !== SITE || url.pathname.startsWith("//")) return "/";
  return url.pathname + url.search + url.hash;
}

export function signInHref(next: string): string {
  const address = returnAddress(next);
  return address === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next: address })}`;
}

/** Signs in from a second tab, which closes afterwards, or else goes on to `next`. */
export function signInAgainHref(next: string): string {
  return signInHref(`/signed-in?${new URLSearchParams({ next })}`);
}

export const OWN_PROJECT_HASH = "#own-project";

/** The same page in another project. Where a filter could pass for the link's own data, the hash has the page say so. */
export function inOwnProject(address: string, slug: string): string {
  const { pathname, searchParams: query } = new URL(returnAddress(address), SITE);
  query.delete("project");
  const hash = query.size > 0 ? OWN_PROJECT_HASH : "";
  query.set("project", slug);
  return `${pathname}?${query}${hash}`;
}
