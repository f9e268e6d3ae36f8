import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { code } from "../code";
import { clientWith } from "../snippets";
import type { CauseGuide } from "../types";

export const NETWORK: CauseGuide = {
  title: CAUSE_LABELS.network,
  summary: "The connection to the provider could not be made, or broke before a response arrived.",
  happened: [
    "There is no HTTP status, because no complete response came. The fault lies in DNS, TLS, a proxy, or a pooled connection that the other end had already closed. The SDK's own error says little, and the useful code is in the error that caused it.",
  ],
  confirm: [
    "If every call of a service fails within milliseconds, it is configuration: the base URL, an egress rule, a proxy or a certificate.",
    "If a few fail with `ECONNRESET` or `UND_ERR_SOCKET`, mostly after a quiet spell, they were sent on stale connections.",
    "If calls to several providers fail together, the trouble is on your side of the internet.",
  ],
  fixes: [
    {
      id: "find-code",
      title: "Log the underlying error to see which hop failed",
      body: "`ENOTFOUND` and `EAI_AGAIN` are DNS. `ECONNREFUSED` is a wrong port or a gateway that is down. A certificate error usually means a proxy that inspects TLS.",
      snippet: {
        typescript: (sdk) => code`
        try {
          return ${sdk.ask()};
        } catch (error) {
          for (let cause = error; cause instanceof Error; cause = cause.cause) {
            console.error(cause.constructor.name, "code" in cause ? cause.code : "");
          }
          throw error;
        }`,
        python: (sdk) => code`
        try:
            reply = ${sdk.ask()}
        except Exception as error:
            cause: BaseException | None = error
            while cause:
                print(repr(cause))
                cause = cause.__cause__ or cause.__context__
            raise`,
      },
    },
    {
      id: "retry",
      title: "Share one client and let it retry",
      body: "An occasional reset is normal, and a second attempt gets a fresh connection. Create the client once: one per request means a new handshake each time, and under load it can run out of ports.",
      snippet: clientWith({ retries: 3 }),
    },
    {
      id: "check-path",
      title: "Test the path from where the service runs",
      body: "Run `curl -v` against the provider's host from the same container. If that works and the service does not, they differ in proxy settings or trusted certificates. Node's `fetch` ignores `HTTPS_PROXY` unless told to use it, and takes a company certificate from `NODE_EXTRA_CA_CERTS`.",
    },
  ],
  avoid: [
    "Don't turn off certificate checks. Your API key would go to whoever answers.",
    "Don't assume that a broken call never ran. The provider may have received it and billed it.",
  ],
  related: ["timeout", "stream_incomplete"],
};
