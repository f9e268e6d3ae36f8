import { expect, test } from "vitest";
import { anHour, atMinute } from "@/testing/change-parts";
import { cellGroups, routeTimelines, segmentsOf, segmentTotal, tracksOf, withBorrowedPast } from "./segments";

const isBad = ({ matches }) => matches;

test("a group of cells is searched once, and only with enough bad calls", async () => {
  const { history } = await anHour((minute, nth) =>
    nth === 0 ? { operation: "export", bad: minute < 6 } : { bad: nth === 1 },
  );
  const groups = cellGroups(history.cells);
  expect(groups).toEqual([
    { grouping: [], positions: [0, 1] },
    { grouping: ["operation"], positions: [0] },
    { grouping: ["operation"], positions: [1] },
  ]);
  const tracks = tracksOf(history, isBad, []);
  const segments = segmentsOf(groups, tracks, routeTimelines(tracks));
  expect(segments.map(({ timeline }) => segmentTotal(timeline.bad))).toEqual([66, 60]);
});

test("a repeated call leaves the track, and stays in the cell", async () => {
  const { history } = await anHour((_, nth) => ({ bad: nth < 3 }));
  const series = [...history.series.values()].find(isBad);
  const [track] = tracksOf(history, isBad, [{ series, startMs: atMinute(7) }]);
  expect([track.bad[7], track.calls[7], track.cell.calls[7], track.bad[8]]).toEqual([2, 9, 10, 3]);
});

test("a new release borrows the past of its own route only", async () => {
  const { history } = await anHour((minute, nth) =>
    nth < 4 ? { operation: "export", bad: nth < 2, release: minute < 30 ? "v1" : "v2" } : {},
  );
  const tracks = tracksOf(history, isBad, []);
  const own = tracks.filter(({ cell }) => cell.dimensions.release === "v2");
  const { ownFrom, bad, calls } = withBorrowedPast(own, routeTimelines(tracks));
  expect([ownFrom, segmentTotal(bad, 0, 30), segmentTotal(calls, 0, 30)]).toEqual([30, 60, 120]);
});
