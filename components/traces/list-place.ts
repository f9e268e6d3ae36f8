let place: string | null = null;

/** A trace's page leaves word of itself, so that the list puts the keyboard back on its row. */
export function leavePlace(traceId: string): void {
  place = traceId;
}

export function takePlace(): string | null {
  const traceId = place;
  place = null;
  return traceId;
}
