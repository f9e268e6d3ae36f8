export const MAX_BODY_BYTES = 64 * 1024 * 1024;
export const MAX_RECORDS_PER_REQUEST = 250_000;
export const MAX_ATTRIBUTES = 10_000;
/** Within the 100 nested messages that protobuf decoders allow. */
export const MAX_VALUE_DEPTH = 30;
/** Two bytes can make an object, so the body size alone does not bound memory. */
export const MAX_OBJECTS_PER_REQUEST = 6_000_000;
