import { OLLAMA_PORT, PROVIDER_BY_HOST } from "../../../../lib/outcome/provider-hosts";
import type { Target } from "../attributes";

type Server = Pick<Target, "host" | "port">;

export function providerAt({ host = "", port }: Server): string | undefined {
  return port === OLLAMA_PORT ? "ollama" : PROVIDER_BY_HOST.find(([pattern]) => pattern.test(host))?.[1];
}

export function serverOf(baseUrl: unknown): Server {
  if (typeof baseUrl !== "string" || !URL.canParse(baseUrl)) return {};
  const { hostname, port, protocol } = new URL(baseUrl);
  return { host: hostname, port: Number(port) || (protocol === "http:" ? 80 : 443) };
}
