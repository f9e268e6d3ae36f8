import { asLabel } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { withoutIds } from "./ids";

const METHOD = /^(?:HTTP )?(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|QUERY)(?= |$)/;
/** Such as `/*`, which tells no request from another. */
const CATCH_ALL = /^[/(.{]{0,4}\*[*)}]{0,2}$/;

export function isBareMethod(name: string): boolean {
  return METHOD.exec(name)?.[0] === name;
}

/** `GET /orders/:id`, unless the span's name would give that anyway, or is one that somebody chose. */
export function routeOf({ name, attributes }: OtlpSpan): string | undefined {
  const route = asLabel(attributes["http.route"]);
  if (!route || CATCH_ALL.test(route)) return undefined;
  if (name === route || name.endsWith(` ${route}`)) {
    const label = asLabel(name) ?? "";
    return withoutIds(label) === label ? undefined : label;
  }
  const named = METHOD.exec(name)?.[1];
  if (!named && !name.includes("/") && withoutIds(asLabel(name) ?? "") === name) return undefined;
  const sent = asLabel(attributes["http.request.method"] ?? attributes["http.method"]) ?? "";
  const method = METHOD.exec(sent)?.[1] ?? named;
  return method && !METHOD.test(route) ? `${method} ${route}` : route;
}
