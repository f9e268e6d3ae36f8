export interface ChannelField {
  name: string;
  label: string;
  hint?: string;
  placeholder?: string;
  /** Never shown again. Left empty in an edit, it is kept. */
  secret?: "text" | "password";
  number?: boolean;
  /** Values and their labels. */
  options?: Record<string, string>;
  half?: boolean;
}

const url = (placeholder: string, hint: string): ChannelField[] => [
  { name: "url", label: "URL", placeholder, hint, secret: "text" },
];

export interface ChannelKind {
  label: string;
  icon: "webhook" | "hash" | "phone" | "mail" | "chat" | "people";
  fields: ChannelField[];
  /** A firing opens a page there, which stays open until it is told of the end. */
  opensPages?: boolean;
}

/** Each type of channel, and the fields of its form. The keys are stored: add to them, never rename. */
const KINDS = {
  webhook: {
    label: "Webhook",
    icon: "webhook",
    fields: url("https://example.com/hooks/lastword", "It gets JSON, signed as Standard Webhooks."),
  },
  slack: {
    label: "Slack",
    icon: "hash",
    fields: url("https://hooks.slack.com/services/…", "From Incoming Webhooks in a Slack app's settings."),
  },
  pagerduty: {
    label: "PagerDuty",
    icon: "phone",
    opensPages: true,
    fields: [
      {
        name: "routing_key",
        label: "Integration key",
        hint: "Of a service's Events API v2 integration.",
        secret: "text",
      },
      {
        name: "url",
        label: "Events URL",
        placeholder: "https://events.pagerduty.com/v2/enqueue",
        hint: "In the EU: https://events.eu.pagerduty.com/v2/enqueue",
      },
    ],
  },
  email: {
    label: "Email",
    icon: "mail",
    fields: [
      { name: "to", label: "To", placeholder: "oncall@example.com", hint: "Separate addresses with commas." },
      { name: "from", label: "From", placeholder: "lastword@example.com" },
      { name: "host", label: "SMTP server", placeholder: "smtp.example.com" },
      { name: "port", label: "Port", placeholder: "587", number: true, half: true },
      {
        name: "security",
        label: "Security",
        half: true,
        options: { auto: "By the port", starttls: "STARTTLS", tls: "TLS", none: "None" },
      },
      { name: "username", label: "User name", half: true },
      { name: "password", label: "Password", secret: "password", half: true },
    ],
  },
  discord: {
    label: "Discord",
    icon: "chat",
    fields: url("https://discord.com/api/webhooks/…", "From Integrations in a Discord channel's settings."),
  },
  teams: {
    label: "Teams",
    icon: "people",
    fields: url(
      "https://….api.powerplatform.com/…",
      "From a Teams workflow that posts to a channel when a webhook request is received.",
    ),
  },
} satisfies Record<string, ChannelKind>;

export type ChannelType = keyof typeof KINDS;
export const CHANNEL_KINDS: Record<ChannelType, ChannelKind> = KINDS;
export const CHANNEL_TYPES = Object.keys(KINDS) as [ChannelType, ...ChannelType[]];
