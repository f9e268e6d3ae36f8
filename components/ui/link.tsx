import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

export type LinkProps = ComponentProps<typeof NextLink>;

/** Never prefetches: every page runs queries, and a list holds hundreds of links. */
export function Link(props: LinkProps): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
