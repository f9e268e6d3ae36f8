import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { OutcomeIcon } from "@/components/ui/outcome-chip";
import { Table } from "@/components/ui/table";
import { CHIPS, OUTCOME_INFO } from "@/lib/outcome/names";
import { SENDER_PROFILES } from "@/lib/spans/coverage";
import { visibilityOf } from "@/lib/spans/coverage/profile";
import { VisibilityLevel } from "./visibility";

export function SenderMatrix({ inUse }: { inUse: string[] }): ReactNode {
  return (
    <Table label="All senders">
      <thead>
        <tr>
          <th className="sticky left-0 bg-surface">Sender</th>
          {CHIPS.map((chip) => (
            <th key={chip} className="lg:w-36">
              <span className="flex items-center gap-1.5">
                <OutcomeIcon outcome={chip} />
                {OUTCOME_INFO[chip].label}
              </span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {SENDER_PROFILES.map(({ key, name, chips }) => (
          <tr key={key}>
            <td className="sticky left-0 min-w-40 bg-canvas py-1.5">
              <span className="mr-2">{name}</span>
              {inUse.includes(key) && <Badge tone="accent">In use</Badge>}
            </td>
            {CHIPS.map((chip) => {
              const seen = visibilityOf(chips, chip);
              return (
                <td key={chip} title={seen.level === "yes" ? undefined : seen.why.replaceAll("`", "")}>
                  <VisibilityLevel level={seen.level} />
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
