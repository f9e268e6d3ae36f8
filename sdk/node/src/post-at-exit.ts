import { Worker } from "node:worker_threads";

/** Plain JavaScript in a string, so that it survives an application's bundler. */
const POST = `
const { url, headers, bodies, progress } = require("node:worker_threads").workerData;
const { request } = require(url.startsWith("https:") ? "node:https" : "node:http");
function stop() {
  Atomics.store(progress, 0, 1);
  Atomics.notify(progress, 0);
}
(function post() {
  if (progress[1] === bodies.length) return stop();
  request(url, { method: "POST", headers }, (response) => {
    if (response.resume().statusCode >= 300) return stop();
    Atomics.add(progress, 1, 1);
    post();
  }).on("error", stop).end(bodies[progress[1]]);
})();`;

/** An exiting process has no event loop, so it waits for a thread that has. Gives how many bodies were taken. */
export function postAtExit(url: string, headers: object, bodies: Buffer[], timeoutMs: number): number {
  // Whether the thread has stopped, and its count.
  const progress = new Int32Array(new SharedArrayBuffer(8));
  // Without the application's flags and NODE_OPTIONS, so that nothing is preloaded into it.
  new Worker(POST, { eval: true, execArgv: [], env: {}, workerData: { url, headers, bodies, progress } }).unref();
  Atomics.wait(progress, 0, 0, timeoutMs);
  return Atomics.load(progress, 1);
}
