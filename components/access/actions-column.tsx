import type { ReactNode } from "react";

export function ActionsHeader(): ReactNode {
  return (
    <th>
      <span className="sr-only">Actions</span>
    </th>
  );
}

export function ActionsCell({ children }: { children: ReactNode }): ReactNode {
  return (
    <td className="w-0 whitespace-nowrap pr-1.5 pl-0">
      <div className="flex items-end justify-end max-sm:flex-col sm:items-center">{children}</div>
    </td>
  );
}
