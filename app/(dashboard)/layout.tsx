import type { ReactNode } from "react";
import { Shell } from "@/components/shell/shell";

export default function DashboardLayout({ children }: { children: ReactNode }): ReactNode {
  return <Shell projects={[]}>{children}</Shell>;
}
