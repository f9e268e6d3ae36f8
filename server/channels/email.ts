import { once } from "node:events";
import { connect, isIP } from "node:net";
import { createTransport } from "nodemailer";
import { z } from "zod";
import type { AlertMessage } from "@/lib/alerts/message";
import type { Attempt } from "@/lib/alerts/schemas/channel";
import { oneOf, wholeNumber } from "@/lib/alerts/schemas/fields";
import { formatCount } from "@/lib/base/format";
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
  ECONNECTION: "The server closed the connection",
  EPROTOCOL: "The server refused the connection, or does not speak SMTP",
  EENVELOPE: "The server refused the sender",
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

/** Nodemailer's own choice is `[127.0.0.1]` in a container, which relays turn away. A message's links begin with PUBLIC_URL. */
function greetingName({ links: [link] }: AlertMessage, senderDomain: string): string {
  const host = link ? new URL(link.url).hostname : "";
  return host.includes(".") && !isIP(host) ? host : senderDomain;
}

interface Rejection {
  recipient?: string;
  responseCode?: number;
}

/** Nobody gets it twice. Those who were refused for good are left for a retry by hand. */
function recipientsLeft(to: string[], attempts: Attempt[]): { due: string[]; skipped: string[] } {
  const left = to.filter((address) => !attempts.some(({ accepted }) => accepted?.includes(address)));
  const skipped = left.filter((address) => attempts.some(({ refused }) => refused?.includes(address)));
  if (skipped.length === left.length) return { due: left, skipped: [] };
  return { due: left.filter((address) => !skipped.includes(address)), skipped };
}

/** It is delivered only once every recipient has it. A 4xx asks for another try. */
function resultFor(to: string[], rejections: Rejection[]): SendResult {
  if (rejections.length === 0) return { ok: true, result: "Accepted" };
  const isAmong = (some: Rejection[], address: string): boolean =>
    some.some(({ recipient }) => recipient?.toLowerCase() === address.toLowerCase());
  const isFinal = ({ responseCode = 500 }: Rejection): boolean => responseCode >= 500;
  const accepted = to.filter((address) => !isAmong(rejections, address));
  const missed = rejections.map(
    (one) =>
      `${one.recipient} was ${isFinal(one) ? "refused" : "deferred"}${one.responseCode ? ` (SMTP ${one.responseCode})` : ""}`,
  );
  return {
    ok: false,
    result: `Accepted for ${accepted.length} of ${formatCount(to.length, "recipient")}: ${missed.join(", ")}`,
    final: rejections.every(isFinal),
    accepted,
    refused: to.filter((address) => isAmong(rejections.filter(isFinal), address)),
  };
}

export const EMAIL: ChannelSender<z.infer<typeof schema>> = {
  config: schema,
  paceMs: 0,
  secrets: ["password"],
  target: ({ to }) => to.join(", "),
  async send(
    { host, port, security, username, password, from, to },
    { id, message, attempts = [] },
    network,
  ): Promise<SendResult> {
    const { due, skipped } = recipientsLeft(to, attempts);
    const resultWith = (rejections: Rejection[] = []): SendResult =>
      resultFor(to, [...rejections, ...skipped.map((recipient) => ({ recipient }))]);
    if (due.length === 0) return resultWith();
    const domain = from.slice(from.indexOf("@") + 1);
    const mode = security === "auto" ? (port === IMPLICIT_TLS_PORT ? "tls" : "starttls") : security;
    const connection = connect({ host, port, ...(await checkedRoute(host, network)) });
    await once(connection, "connect");
    const transport = createTransport({
      ...{
        host,
        port,
        connection,
        name: greetingName(message, domain),
        secure: mode === "tls",
        requireTLS: mode === "starttls",
        ignoreTLS: mode === "none",
      },
      auth: username ? { user: username, pass: password } : undefined,
    });
    const { title, lines, links } = message;
    try {
      const { rejectedErrors } = await transport.sendMail({
        from: { name: "Lastword", address: from },
        to,
        envelope: { from, to: due },
        subject: clip(message.data ? `${title}: ${lines[0]}` : title, 200),
        text: [...lines.map(unlinked), "", ...links.map(({ label, url }) => `${label}: ${url}`)].join("\n"),
        html: html(message),
        messageId: `<${id}@${domain}>`,
        headers: { "Auto-Submitted": "auto-generated" },
      });
      return resultWith(rejectedErrors);
    } catch (error) {
      network.signal.throwIfAborted();
      const { rejectedErrors } = error as { rejectedErrors?: Rejection[] };
      return errorCode(error) === "EENVELOPE" && rejectedErrors?.length ? resultWith(rejectedErrors) : refusal(error);
    } finally {
      connection.destroy();
    }
  },
};
