/** A query string that cannot be understood. The message is written for the person who typed it. */
export class FilterError extends Error {
  override name = "FilterError";

  constructor(
    readonly key: string,
    message: string,
  ) {
    super(message);
  }
}
