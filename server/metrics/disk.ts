import { Gauge, Registry } from "prom-client";
import { databaseDisk } from "../runtime/disk";
import type { Settings } from "../runtime/settings";

/** Apart from the database's figures, since a disk with no byte left may have stopped it. */
export async function diskMetrics(settings: Settings): Promise<Registry> {
  const [scrape, disk] = [new Registry(), await databaseDisk(settings)];
  if (!disk) return scrape;
  const gauge = (name: string, help: string): Gauge =>
    new Gauge({ name: `lastword_${name}`, help, registers: [scrape] });
  gauge("disk_free_bytes", "Free on the disk that holds the embedded database").set(disk.freeBytes);
  gauge("disk_reserve_bytes", "With less free than this, ingest answers 503").set(disk.reserveBytes);
  return scrape;
}
