import { PROVIDER_BY_HOST } from "../../../../lib/outcome/provider-hosts";
import type { Target } from "../attributes";

export function providerAt(host: string | undefined): string | undefined {
  return PROVIDER_BY_HOST.find(([pattern]) => pattern.test(host ?? ""))?.[1];
}

export function serverOf(baseUrl: unknown): Pick<Target, "host" | "port"> {
  if (typeof baseUrl !== "string" || !URL.canParse(baseUrl)) return {};
  const { hostname, port, protocol } = new URL(baseUrl);
  return { host: hostname, port: Number(port) || (protocol === "http:" ? 80 : 443) };
}
