interface ServiceRelease {
  service: string | null;
  release: string | null;
}

export interface ReleaseStart extends ServiceRelease {
  release: string;
  time: Date;
}

interface Service {
  firstBucket: number;
  releases: Set<string | null>;
}

/**
 * The releases that first made a call in the window, oldest first, each with its first bucket. A service's first
 * release is not among them: it replaced nothing.
 */
export function newReleases(
  before: readonly ServiceRelease[],
  during: readonly (ServiceRelease & { bucket: Date })[],
): ReleaseStart[] {
  const known = new Map<string | null, Service>();
  function serviceOf(service: string | null, firstBucket: number): Service {
    const own = known.get(service) ?? { firstBucket, releases: new Set() };
    known.set(service, own);
    return own;
  }
  for (const { service, release } of before) serviceOf(service, Number.NEGATIVE_INFINITY).releases.add(release);
  const starts: ReleaseStart[] = [];
  for (const { service, release, bucket } of during.toSorted((a, b) => a.bucket.getTime() - b.bucket.getTime())) {
    const { firstBucket, releases } = serviceOf(service, bucket.getTime());
    if (release === null || releases.has(release)) continue;
    releases.add(release);
    if (firstBucket < +bucket) starts.push({ service, release, time: bucket });
  }
  return starts;
}
