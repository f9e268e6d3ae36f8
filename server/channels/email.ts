import { once } from "node:events";
import { connect } from "node:net";
import { createTransport } from "nodemailer";
import { z } from "zod";
import type { AlertMessage } from "@/lib/alerts/message";
import { oneOf, wholeNumber } from "@/lib/alerts/schemas/fields";
import { errorCode } from "@/lib/base/user-error";
import { checkedRoute } from "./connect";
import type { ChannelSender, SendResult } from "./sender";
import { clip, escapeMarkup, unlinked } from "./text";

const mailbox = z
  .string("Give an email address.")
  .trim()
  .pipe(
    z.email({ pattern: z.regexes.html5Email, error: "Give a plain address, such as oncall@example.com." }).max(254),
  );

const recipients = z
  .union(
    [z.string().transform((text) => text.split(/[,;\s]+/).filter(Boolean)), z.array(z.string())],
    "Give an address.",
  )
  .pipe(z.array(mailbox).min(1, "Give an address.").max(50, "Use at most 50 addresses."));

const schema = z.strictObject({
  host: z
    .string("Give the SMTP server's name.")
    .trim()
    .pipe(z.union([z.ipv6(), z.hostname()], "Give a host name or an IP address, without a port.")),
  port: wholeNumber(1, 65_535).default(587),
  security: oneOf(["auto", "starttls", "tls", "none"])
    .default("auto")
    .describe("auto is tls on port 465, else starttls"),
  username: z.string().trim().max(500).default(""),
  password: z.string().max(500).default(""),
  from: mailbox,
  to: recipients,
});

const IMPLICIT_TLS_PORT = 465;

const BUTTON =
  "display:inline-block;margin:0 8px 8px 0;padding:9px 14px;border:1px solid #d6d6db;border-radius:6px;color:#2559d6;text-decoration:none";

function html({ title, lines, links }: AlertMessage): string {
  const text = (line: string): string => escapeMarkup(unlinked(line));
  return [
    '<div style="max-width:600px;font:15px/1.5 system-ui,sans-serif">',
    `<h1 style="font-size:18px">${text(title)}</h1>`,
    ...lines.map((line) => `<p>${text(line)}</p>`),
    `<p>${links.map(({ label, url }) => `<a href="${escapeMarkup(url)}" style="${BUTTON}">${label}</a>`).join("")}</p>`,
    "</div>",
  ].join("\n");
}

const STAGES: Record<string, string> = {
  EAUTH: "The server refused the user name or password",
  EENVELOPE: "The server refused the sender or the recipients",
  EMESSAGE: "The server refused the message",
  ETLS: "TLS could not be started. Check the port, the security setting and the server's certificate",
  ESOCKET: "The connection failed. Check the port, the security setting and the server's certificate",
};

/** The server's own words are left out, since they may quote the credentials. */
function refusal(error: unknown): SendResult {
  const stage = STAGES[errorCode(error) ?? ""];
  if (!stage) throw error;
  const { responseCode } = error as { responseCode?: number };
  return {
    ok: false,
    result: responseCode ? `SMTP ${responseCode}: ${stage}` : stage,
    final: (responseCode ?? 0) >= 500,
  };
}

export const EMAIL: ChannelSender<z.infer<typeof schema>> = {
  config: schema,
  paceMs: 0,
  secrets: ["password"],
  target: ({ to }) => to.join(", "),
  async send({ host, port, security, username, password, from, to }, { id, message }, network): Promise<SendResult> {
    const mode = security === "auto" ? (port === IMPLICIT_TLS_PORT ? "tls" : "starttls") : security;
    const connection = connect({ host, port, ...(await checkedRoute(host, network)) });
    await once(connection, "connect");
    const transport = createTransport({
      ...{
        host,
        port,
        connection,
        secure: mode === "tls",
        requireTLS: mode === "starttls",
        ignoreTLS: mode === "none",
      },
      auth: username ? { user: username, pass: password } : undefined,
    });
    const { title, lines, links } = message;
    try {
      const { rejected } = await transport.sendMail({
        from: { name: "Lastword", address: from },
        to,
        subject: clip(message.data ? `${title}: ${lines[0]}` : title, 200),
        text: [...lines.map(unlinked), "", ...links.map(({ label, url }) => `${label}: ${url}`)].join("\n"),
        html: html(message),
        messageId: `<${id}@${from.split("@")[1]}>`,
        headers: { "Auto-Submitted": "auto-generated" },
      });
      return { ok: true, result: rejected.length > 0 ? `Accepted, but not for ${rejected.join(", ")}` : "Accepted" };
    } catch (error) {
      network.signal.throwIfAborted();
      return refusal(error);
    } finally {
      connection.destroy();
    }
  },
};
