import { Hash, type LucideIcon, Mail, MessageCircle, PhoneCall, Users, Webhook } from "lucide-react";
import type { ChannelType } from "@/lib/alerts/names";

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

/** How each type of channel is drawn, and the fields of its form. */
export const CHANNEL_KINDS: Record<ChannelType, { icon: LucideIcon; fields: ChannelField[] }> = {
  webhook: {
    icon: Webhook,
    fields: url("https://example.com/hooks/lastword", "It gets JSON, signed as Standard Webhooks."),
  },
  slack: {
    icon: Hash,
    fields: url("https://hooks.slack.com/services/…", "From Incoming Webhooks in a Slack app's settings."),
  },
  pagerduty: {
    icon: PhoneCall,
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
    icon: Mail,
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
    icon: MessageCircle,
    fields: url("https://discord.com/api/webhooks/…", "From Integrations in a Discord channel's settings."),
  },
  teams: {
    icon: Users,
    fields: url(
      "https://….api.powerplatform.com/…",
      "From a Teams workflow that posts to a channel when a webhook request is received.",
    ),
  },
};
