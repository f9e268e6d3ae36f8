import type { ReactNode } from "react";
import type { ToolLink } from "@/lib/model/link-templates";

export function ToolLinks({ links }: { links: ToolLink[] }): ReactNode {
  return links.map(({ name, url }) => (
    <a key={name + url} href={url} target="_blank" rel="noreferrer" className="link max-w-full truncate text-xs/5">
      Open in {name}
    </a>
  ));
}
