export interface ServiceRelease {
  service: string | null;
  release: string | null;
}

export interface ReleaseStart extends ServiceRelease {
  release: string;
  time: Date;
}

/**
 * The releases that first made a call in the window, oldest first, each with its first bucket. A service's first
 * release is not among them: it replaced nothing.
 */
export function newReleases(
  before: readonly ServiceRelease[],
  during: readonly (ServiceRelease & { bucket: Date })[],
): ReleaseStart[] {
  const idOf = ({ service, release }: ServiceRelease): string => JSON.stringify([service, release]);
  const known = new Set(before.map(idOf));
  const firstBuckets = new Map(before.map(({ service }) => [service, Number.NEGATIVE_INFINITY]));
  const starts: ReleaseStart[] = [];
  for (const { service, release, bucket } of during.toSorted((a, b) => a.bucket.getTime() - b.bucket.getTime())) {
    const first = firstBuckets.get(service) ?? +bucket;
    firstBuckets.set(service, first);
    if (release === null || known.has(idOf({ service, release }))) continue;
    known.add(idOf({ service, release }));
    if (first < +bucket) starts.push({ service, release, time: bucket });
  }
  return starts;
}
