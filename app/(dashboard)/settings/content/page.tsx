import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { CaptureForm, KeptAttributesForm } from "@/components/settings/content-forms";
import { DimensionsForm } from "@/components/settings/dimensions-form";
import { EraseContent } from "@/components/settings/erase-content";
import { RulesOnAttributes } from "@/components/settings/rules-on-attributes";
import { Code } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { PageHeader, Section } from "@/components/ui/page-layout";
import { RefreshOnChange } from "@/components/ui/refresh-on-change";
import { listRules } from "@/db/alerts/rules";
import { listOverflows } from "@/db/coverage/overflow";
import { findErasure } from "@/db/deletion/erasure";
import { hasRole } from "@/lib/access/roles";
import { formatNumber } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import { attributeKeyOf, isCatchingUp, isOwnName, MAX_OWN_DIMENSIONS } from "@/lib/model/own-dimensions";
import { CONTENT_CAPS } from "@/lib/spans/content";

export const metadata: Metadata = { title: "Content settings" };

export default async function ContentSettingsPage({
  searchParams,
}: {
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  const { db, project, role } = scope;
  const { dimensions } = project;
  const overflows = dimensions.length > 0 ? await listOverflows(scope) : [];
  const readOnly = !hasRole(role, "admin");
  const caps = `${formatNumber(CONTENT_CAPS.input)} characters of input and ${formatNumber(CONTENT_CAPS.output)} of output`;
  return (
    <>
      <PageHeader
        title="Content"
        description="Prompts and answers are read in memory to tell how a call ended. Choose what is stored."
      />
      {readOnly && <Notice className="max-w-xl">Only an admin of the project can change these settings.</Notice>}
      <Section
        title="Capture"
        description="A change applies to spans that arrive after it. What is stored stays until it is erased."
      >
        <CaptureForm key={project.slug} capture={project.captureContent} caps={caps} readOnly={readOnly} />
      </Section>
      {!readOnly && (
        <Section
          title="Erase"
          description="Removes what was captured from the stored traces, and keeps their outcomes."
        >
          <EraseContent
            key={project.slug}
            name={project.name}
            capture={project.captureContent}
            erasure={await findErasure(db, project.id)}
          />
        </Section>
      )}
      <Section
        title="Kept attributes"
        description={
          <>
            Your own attributes, such as <Code>tenant.id</Code>, to store even with capture off. Each becomes a filter
            in the traces list, for spans that arrive from now on.
          </>
        }
      >
        <KeptAttributesForm key={project.slug} keys={project.keptAttributes} readOnly={readOnly} />
      </Section>
      <Section
        title="Dimensions"
        description={`Up to ${MAX_OWN_DIMENSIONS} kept attributes to count by, such as a feature flag or a plan. Each gets a facet and a breakdown, and can explain a rise or group an alert.`}
      >
        <DimensionsForm
          key={project.slug}
          keptAttributes={project.keptAttributes}
          dimensions={dimensions}
          overflowed={overflows.flatMap(({ field }) => (isOwnName(field) ? attributeKeyOf(field) : []))}
          readOnly={readOnly}
        />
        <RulesOnAttributes project={project} rules={await listRules(scope)} />
        {dimensions.some(isCatchingUp) && <RefreshOnChange url={href("/api/v1/project", project.slug)} />}
      </Section>
    </>
  );
}
