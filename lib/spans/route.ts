import { asLabel } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { withoutIds } from "./ids";

const METHOD = /^(?:HTTP )?(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|QUERY)(?= |$)/;
/** Such as `/*`, which tells no request from another. */
const CATCH_ALL = /^[/(.{]{0,4}\*[*)}]{0,2}$/;
const [SERVER_KIND, CONSUMER_KIND] = [2, 5];

export function isBareMethod(name: string): boolean {
  return METHOD.exec(name)?.[0] === name;
}

function declaredRoute({ attributes }: OtlpSpan): string | undefined {
  const route = asLabel(attributes["http.route"]);
  return route && !CATCH_ALL.test(route) ? route : undefined;
}

/** Whether it took a request or a message from another process. */
export function receives({ kind }: OtlpSpan): boolean {
  return kind === SERVER_KIND || kind === CONSUMER_KIND;
}

/** Whether it says which request was served. Middleware has routes too, but partial ones, or with the ids in them. */
export function namesRequest(span: OtlpSpan): boolean {
  if (span.kind === SERVER_KIND && declaredRoute(span)) return true;
  const operation = asLabel(span.attributes["graphql.operation.name"]);
  return operation !== undefined && span.name.endsWith(operation);
}

/** WSGI names a request without a route by its decoded path, in which a user's words would pass for a name's. */
export function withEncodedPath({ name, kind, attributes }: OtlpSpan): string {
  const method = kind === SERVER_KIND && !attributes["http.route"] && METHOD.exec(name)?.[0];
  const path = method ? name.slice(method.length + 1) : "";
  if (!path.startsWith("/")) return name;
  const sent = asLabel(attributes["http.target"] ?? attributes["http.url"])?.split("?", 1)[0];
  if (attributes["url.path"] !== path && !sent?.includes("%")) return name;
  return `${method} ${path.toWellFormed().replace(/[^!-~]+/g, encodeURI)}`;
}

/** `GET /orders/:id`, unless the span's name would give that anyway, or is one that somebody chose. */
export function routeOf(span: OtlpSpan): string | undefined {
  const { name, attributes } = span;
  const route = declaredRoute(span);
  if (!route) return undefined;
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
