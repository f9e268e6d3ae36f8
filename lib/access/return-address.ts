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
