// Lists all pods from cold with Quarterdeck and with kubectl, one after the other, against one real API server.
// It runs where KUBECONFIG and kubectl are set, as under `quarterdeck sandbox --bare`; `npm run bench` does that.
// With a number, it first creates that many pods. Memory is read from /proc, so it needs Linux.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dist } from "../scripts/lib/project.mjs";
import { fillWithPods, MAX_PODS } from "./pods.mjs";

const RUNS = 5;
const WARM_QUERIES = ["", "sort=Restarts&order=desc", "search=crash", "sort=IP&offset=5000", "labelSelector=app"];

function peakMegabytes(pid) {
  const kilobytes = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kilobytes) * 1024) / 1e6;
}

async function measureQuarterdeck() {
  const env = { ...process.env, QUARTERDECK_TOKEN: "bench" };
  const server = spawn(process.execPath, [join(dist, "quarterdeck.js"), "--port", "0", "--no-open"], { env });
  const { origin } = new URL(String((await once(server.stdout, "data"))[0]));
  async function list(query) {
    const response = await fetch(`${origin}/api/v1/resources/pods?limit=50&${query}`, {
      headers: { authorization: "Bearer bench" },
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  const startMs = performance.now();
  if ((await list("")).rows.length === 0) throw new Error("The first answer had no rows.");
  const firstMs = performance.now() - startMs;
  const { total } = await list("wait=true");
  const wholeMs = performance.now() - startMs;

  const warmMs = [];
  for (let turn = 0; turn < 100; turn++) {
    const askedMs = performance.now();
    await list(WARM_QUERIES[turn % WARM_QUERIES.length]);
    warmMs.push(performance.now() - askedMs);
  }
  const peak = peakMegabytes(server.pid);
  server.kill();
  await once(server, "exit");
  return {
    rows: total,
    "first rows, ms": firstMs,
    "whole list, ms": wholeMs,
    "peak memory, MB": peak,
    "warm p95, ms": percentile(warmMs, 0.95),
  };
}

async function measureKubectl() {
  const startMs = performance.now();
  const kubectl = spawn("kubectl", ["get", "pods", "--all-namespaces", "-o", "wide", "--no-headers"]);
  let [firstMs, rows, peak] = [undefined, 0, 0];
  kubectl.stdout.on("data", (chunk) => {
    firstMs ??= performance.now() - startMs;
    rows += String(chunk).split("\n").length - 1;
    if (kubectl.exitCode === null) peak = peakMegabytes(kubectl.pid) || peak;
  });
  await once(kubectl, "close");
  return { rows, "first rows, ms": firstMs, "whole list, ms": performance.now() - startMs, "peak memory, MB": peak };
}

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

if (process.argv[2]) {
  const count = Number(process.argv[2]);
  if (!(count > 0 && count <= MAX_PODS)) throw new Error(`Give a number of pods from 1 to ${MAX_PODS}.`);
  console.error(`Creating ${count} pods`);
  await fillWithPods(process.env.KUBECONFIG, count);
}

const table = {};
for (const [name, measure] of Object.entries({ Quarterdeck: measureQuarterdeck, kubectl: measureKubectl })) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await measure());
  for (const [label, share] of [
    ["median", 0.5],
    ["worst", 0.99],
  ]) {
    const figure = (key) =>
      Math.round(
        percentile(
          runs.map((run) => run[key]),
          share,
        ),
      );
    table[`${name}, ${label} of ${RUNS}`] = Object.fromEntries(Object.keys(runs[0]).map((key) => [key, figure(key)]));
  }
}
console.table(table);
