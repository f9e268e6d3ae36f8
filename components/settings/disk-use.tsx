import type { ReactNode } from "react";
import { ProjectLabel } from "@/components/shell/project-label";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { formatBytes, formatNumber } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import { DISK_PARTS, type DiskPart, type DiskUse } from "@/lib/projects/disk-use";

const PARTS: Record<DiskPart, { label: string; fill: string }> = {
  spans: { label: "Spans", fill: "bg-accent" },
  lists: { label: "Trace and call lists", fill: "bg-accent/60" },
  counts: { label: "Counts", fill: "bg-accent/30" },
  other: { label: "Everything else", fill: "bg-line-strong" },
};

export function DiskParts({ bytes, parts }: DiskUse): ReactNode {
  return (
    <div className="flex flex-col gap-3 rounded-lg border p-4">
      <p className="text-muted">
        <span className="mr-1 font-semibold text-2xl text-ink tabular-nums tracking-tight">{formatBytes(bytes)}</span>{" "}
        for all projects
      </p>
      <div aria-hidden="true" className="flex h-2 gap-0.5 overflow-hidden rounded-full">
        {DISK_PARTS.map((part) => (
          <div key={part} className={PARTS[part].fill} style={{ flexGrow: parts[part] }} />
        ))}
      </div>
      <dl className="flex flex-wrap gap-x-6 gap-y-1">
        {DISK_PARTS.map((part) => (
          <div key={part} className="flex items-center gap-2">
            <dt className="flex items-center gap-1.5 text-muted">
              <span className={`size-2 rounded-xs ${PARTS[part].fill}`} />
              {PARTS[part].label}
            </dt>
            <dd className="tabular-nums">{formatBytes(parts[part])}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function DiskByProject({ projects }: Pick<DiskUse, "projects">): ReactNode {
  return (
    <Table label="Disk use by project">
      <thead>
        <tr>
          <th>Project</th>
          <th className="numeric">Traces stored</th>
          <th className="numeric">Estimated size</th>
        </tr>
      </thead>
      <tbody>
        {projects.map(({ slug, name, traces, estimated_bytes }) => (
          <tr key={slug}>
            <td className="w-full max-w-0 truncate">
              <Link href={href("/settings/data", slug)} className="font-medium hover:underline">
                <ProjectLabel project={{ slug, name }} among={projects} />
              </Link>
            </td>
            <td className="numeric">{formatNumber(traces)}</td>
            <td className="numeric">{formatBytes(estimated_bytes)}</td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
