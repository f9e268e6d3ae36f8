import { type Bucket, bucketAt } from "./buckets";
import { isAboutFailures } from "./failures";
import { endAlike } from "./faults";
import type { CountedSeries } from "./history";
import type { Rise } from "./rise";
import { ROUTE } from "./segments";
import { callsBetween, totalBetween } from "./sparse";
import type { Change } from "./types";

/** A rise with this share of its bad calls in another's time and place is that one's fault. */
const MOSTLY = 0.8;

/** Whether a rise would only repeat an earlier one, where that is plain before any of its calls is read. */
export function tellsOf(earlier: Change, { filter, segment, isBad, from, to }: Rise, buckets: Bucket[]): boolean {
  if (!endAlike(earlier, filter)) return false;
  const [first, last] = [bucketAt(buckets, +earlier.onset), earlier.end ? bucketAt(buckets, +earlier.end) + 1 : to];
  const place = earlier.during.filter;
  const bad = segment.tracks
    .flatMap(({ cell }) => cell.series)
    .filter((one) => isBad(one) && callsBetween(one, from, to) > 0);
  const isToldCause = ({ cause }: CountedSeries): boolean =>
    earlier.causes.some((named) => named.cause === (cause ?? "unknown"));
  if (isAboutFailures(filter) && !bad.every(isToldCause)) return false;
  const inPlace = bad.filter(({ cell }) =>
    ROUTE.every((key) => place[key].length === 0 || place[key].includes(cell.dimensions[key] as string)),
  );
  return totalBetween(inPlace, Math.max(from, first), Math.min(to, last)) >= MOSTLY * totalBetween(bad, from, to);
}
