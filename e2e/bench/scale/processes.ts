import { readFileSync } from "node:fs";

const TICKS_PER_SECOND = 100;

/** Processor time of a process, with its threads and the children that have ended. Linux only. */
export function processorSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((ticks, field) => ticks + Number(field), 0) / TICKS_PER_SECOND;
}

/** The same, with the children that still run, such as Postgres's backends. */
export function familyProcessorSeconds(pid: number): number {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return children.reduce((seconds, child) => {
    try {
      return seconds + processorSeconds(Number(child));
    } catch {
      // It ended just now.
      return seconds;
    }
  }, processorSeconds(pid));
}
