import { expect, test } from "vitest";
import { anHour, atMinute } from "@/testing/change-parts";
import { cellGroups, drawTimeline, withBorrowedPast } from "./segments";
import { emptyTimeline, sumTracks, trackBetween, tracksOf } from "./tracks";

const badIn = (history) => history.matching;
const total = (values) => values.reduce((sum, value) => sum + value);

test("a group of cells is searched once", async () => {
  const { history } = await anHour((_, nth) => (nth === 0 ? { operation: "export" } : {}));
  const groups = cellGroups(history.cells);
  expect(groups.map(({ grouping, cells }) => [grouping, cells.map(({ position }) => position)])).toEqual([
    [[], [0, 1]],
    [["operation"], [0]],
    [["operation"], [1]],
  ]);
});

test("a repeated call leaves the track, but never more of them than were counted", async () => {
  const { history } = await anHour((_, nth) => ({ bad: nth < 3 }));
  const [series] = badIn(history);
  const repeated = [7, 9, 9, 9, 9].map((minute) => ({ series, startMs: atMinute(minute) }));
  const tracks = tracksOf(history, [series], repeated);
  const { bad, calls } = sumTracks(tracks, 60);
  expect([...bad.slice(7, 10), ...calls.slice(7, 10)]).toEqual([2, 3, 0, 9, 10, 7]);
  expect(trackBetween(tracks[0], 7, 9)).toEqual({ bad: 5, total: 19 });
});

test("a new release borrows the past of its own route only", async () => {
  const { history } = await anHour((minute, nth) =>
    nth < 4 ? { operation: "export", bad: nth < 2, release: minute < 30 ? "v1" : "v2" } : {},
  );
  const tracks = tracksOf(history, badIn(history), []);
  const own = tracks.filter(({ cell }) => cell.dimensions.release === "v2");
  const { ownFrom, bad, calls } = drawTimeline(
    emptyTimeline(60),
    withBorrowedPast(own, history, new Float64Array(history.buckets.length)),
    own,
    tracks,
  );
  expect([ownFrom, total(bad.slice(0, 30)), total(calls.slice(0, 30))]).toEqual([30, 60, 120]);
});
