import type { ReactNode } from "react";
import { pageCaller, visibleProjects } from "@/app/page-context";
import { SETTINGS_ENTRIES } from "@/components/settings/settings-entries";
import { SettingsNav } from "@/components/settings/settings-nav";

/** A page inside it is a PageHeader followed by Sections. */
export default async function SettingsLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const [caller, projects] = await Promise.all([pageCaller(), visibleProjects()]);
  const entries = SETTINGS_ENTRIES.filter(
    ({ teamOnly, onlyFor }) =>
      !(teamOnly && caller.kind === "local") && (onlyFor !== "server_admin" || caller.serverAdmin),
  );
  const administered = projects.flatMap(({ slug, role }) => (role === "admin" ? slug : []));
  return (
    <div className="mx-auto grid max-w-6xl items-start gap-x-10 gap-y-6 px-4 pt-4 pb-16 md:grid-cols-[7.5rem_minmax(0,1fr)] md:max-lg:gap-x-6 lg:grid-cols-[11rem_minmax(0,1fr)] md:px-8 md:pt-8">
      <div className="md:sticky md:top-20">
        <SettingsNav entries={entries} administered={administered} />
      </div>
      <div className="flex min-w-0 flex-col gap-8">{children}</div>
    </div>
  );
}
