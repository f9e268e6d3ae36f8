import { Hash, type LucideIcon, Mail, MessageCircle, PhoneCall, Users, Webhook } from "lucide-react";
import type { ChannelKind } from "@/lib/alerts/channel-kinds";

export const CHANNEL_ICONS: Record<ChannelKind["icon"], LucideIcon> = {
  webhook: Webhook,
  hash: Hash,
  phone: PhoneCall,
  mail: Mail,
  chat: MessageCircle,
  people: Users,
};
