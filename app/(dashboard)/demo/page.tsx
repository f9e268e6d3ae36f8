import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams, visibleProjects } from "@/app/page-context";
import { DemoButton } from "@/components/demo/demo-button";
import { RemoveDemo } from "@/components/demo/remove-demo";
import { ButtonLink } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { findDemoProject } from "@/db/projects/demo-project";
import { href } from "@/lib/model/links";

export const metadata: Metadata = { title: "The demo" };

export default async function DemoPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { db, caller } = await pageContext(searchParams);
  const [made, projects] = await Promise.all([findDemoProject(db), visibleProjects()]);
  const demo = projects.find(({ id }) => id === made?.id);
  return (
    <Page width="narrow">
      <PageHeader
        title="The demo"
        description="Two days of generated traffic from eight made-up services, in a project of its own. More arrives until the server stops. No model is called, and your own projects are not touched."
      />
      <Section title="What to look for">
        <ul className="flex max-w-[70ch] list-disc flex-col gap-1.5 pl-5 text-muted">
          <li>
            Release <Code>v42</Code> lowers the output limit of <Code>summarize</Code>, and most of its answers are
            truncated. The overview says what changed, and the fix.
          </li>
          <li>
            Soon after, a new prompt sends <Code>returns_agent</Code> into a tool loop. Every call ends well, and the
            runs end at their step limit.
          </li>
        </ul>
        {demo && (
          <ButtonLink variant="primary" href={href("/", demo.slug)} className="self-start">
            Open the demo
          </ButtonLink>
        )}
        {!demo && caller.serverAdmin && <DemoButton />}
        {!demo && !caller.serverAdmin && <p>An admin of this server can load it, and add you to it.</p>}
      </Section>
      {demo && (
        <Section
          title="When you have seen enough"
          description={
            <>
              Once removed, it comes back only if you load it again or start Lastword with <Code>--demo</Code>.
            </>
          }
          className="items-start border-t pt-8"
        >
          {demo.role === "admin" ? <RemoveDemo slug={demo.slug} /> : <p>Its admins can remove it.</p>}
        </Section>
      )}
    </Page>
  );
}
