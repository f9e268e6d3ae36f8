export const MIB = 1024 * 1024;

/** A request is read in pieces, so this bounds its work and not its memory: a MiB for each span of a default batch. */
export const MAX_BODY_BYTES = 512 * MIB;
export const MAX_RECORDS_PER_REQUEST = 250_000;
/** The fields and items around the records, of which a record with a resource of its own needs about ten. */
export const MAX_ENVELOPE_FIELDS = 12 * MAX_RECORDS_PER_REQUEST;

/** The most that is held and decoded in one step: a span, a log record, or a line of a file. */
export const MAX_RECORD_BYTES = 64 * MIB;
/** A resource or a scope, which stays in memory for as long as its records come. */
export const MAX_HEADER_BYTES = 1 * MIB;
/** Two bytes can make an object, so a record's size alone bounds neither its memory nor its time. */
export const MAX_VALUES_PER_RECORD = 500_000;
export const MAX_ATTRIBUTES = 10_000;
export const MAX_VALUE_DEPTH = 30;
