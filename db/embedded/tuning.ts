import { totalmem } from "node:os";

const MEGABYTE = 1024 * 1024;

/** For a steady flow of writes on an SSD shared with other programs. Nothing here weakens durability. */
export function postgresSettings(): Record<string, string | number> {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / MEGABYTE;
  return {
    listen_addresses: "127.0.0.1",
    // A socket's path may not pass 107 bytes, which a data directory can.
    unix_socket_directories: "",
    shared_buffers: `${Math.round(Math.min(Math.max(memory / 8, 128), 1024))}MB`,
    effective_cache_size: `${Math.round(memory / 2)}MB`,
    maintenance_work_mem: "128MB",
    // Parallel queries would fail in a container, where /dev/shm is 64 MB.
    ...(process.platform === "linux" && { dynamic_shared_memory_type: "sysv" }),
    // Its maximum follows the free disk: see fit-log.ts.
    min_wal_size: "32MB",
    checkpoint_timeout: "15min",
    wal_buffers: "32MB",
    random_page_cost: 1.1,
    // Frequent, small vacuums keep the counts' tables tight, and new rows ready for index-only scans.
    autovacuum_naptime: "15s",
    autovacuum_vacuum_scale_factor: 0.05,
    autovacuum_vacuum_insert_scale_factor: 0.05,
    autovacuum_analyze_scale_factor: 0.05,
    autovacuum_vacuum_cost_limit: 1000,
    // Each analysis then sorts 6,000 rows, not 30,000. The plans that matter depend on no estimate.
    default_statistics_target: 20,
    // Dropping or reading every partition in one transaction takes a lock for each, and for each of its indexes.
    max_locks_per_transaction: 512,
    // A failed statement's message, detail and parameters can quote stored text. "log" ranks above "error" here.
    log_min_messages: "log",
    log_min_error_statement: "panic",
    log_error_verbosity: "terse",
    log_checkpoints: "off",
  };
}
