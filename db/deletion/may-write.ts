/** Asked before each step. Even deleting writes to the log, and Postgres stops when that does not fit on the disk. */
export type MayWrite = () => Promise<boolean>;

export const ALWAYS: MayWrite = async () => true;
