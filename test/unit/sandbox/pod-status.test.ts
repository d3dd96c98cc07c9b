import { expect, test } from "vitest";
import { hasFinished } from "../../../src/model/pod.ts";
import { stepPod } from "../../../src/sandbox/simulated-node/pod-status.ts";
import { SIMULATION } from "../../../src/sandbox/simulated-node/script.ts";

const app = { name: "app", image: "app:1" };
const failing = { annotations: { [SIMULATION.exitCode]: "3" } };
const newPod = (spec = {}, metadata = {}) => ({
  metadata: { name: "pod", namespace: "test", uid: "1", ...metadata },
  spec: { containers: [app], ...spec },
});

/** Plays a pod on a clock of its own, until it is at rest or `seconds` have passed. */
function play(pod, { seconds = 60, mounts = [] as string[] } = {}) {
  const blockers = { mounts, environments: new Map() };
  const events = [];
  for (let nowMs = 0; nowMs <= seconds * 1000 && !hasFinished(pod.status);) {
    const step = stepPod(pod, { blockers, address: () => "10.244.0.2", nowMs });
    events.push(...step.events.map((event) => ({ ...event, second: nowMs / 1000 })));
    if (JSON.stringify(step.status) === JSON.stringify(pod.status)) nowMs += step.againInMs ?? Infinity;
    pod = { ...pod, status: step.status };
  }
  const starts = events.filter(({ reason }) => reason === "Started");
  const ready = pod.status.conditions.find(({ type }) => type === "Ready");
  return { pod, status: pod.status, events, starts, ready };
}

test("a crashing container restarts on the kubelet's schedule", () => {
  const { status, starts, ready } = play(newPod({}, failing), { seconds: 1000 });

  const pauses = starts.slice(1).map(({ second }, index) => second - starts[index].second - 2);
  expect(pauses).toEqual([0, 10, 20, 40, 80, 160, 300, 300]);
  expect(status).toMatchObject({
    phase: "Running",
    containerStatuses: [{ restartCount: 8, lastState: { terminated: { exitCode: 3 } } }],
  });
  expect(status.containerStatuses[0].state.waiting.message).toMatch(/^back-off 5m0s restarting/);
  expect(ready.status).toBe("False");
});

test.each([
  ["Never", {}, "Succeeded"],
  ["OnFailure", {}, "Succeeded"],
  ["Never", failing, "Failed"],
  ["OnFailure", failing, "Running"],
])("with restartPolicy %s and %j, a pod comes to be %s", (restartPolicy, metadata, phase) => {
  expect(play(newPod({ restartPolicy }, metadata)).status.phase).toBe(phase);
});

test("init containers run one after another, and a sidecar stays", () => {
  const initContainers = [{ name: "proxy", restartPolicy: "Always" }, { name: "migrate" }];
  const { status, starts, ready } = play(newPod({ initContainers }));

  expect(starts.map(({ fieldPath, second }) => `${second} ${fieldPath}`)).toEqual([
    "0 spec.initContainers{proxy}",
    "0 spec.initContainers{migrate}",
    "2 spec.containers{app}",
  ]);
  expect(status.initContainerStatuses.map(({ state }) => Object.keys(state)[0])).toEqual(["running", "terminated"]);
  expect(ready.status).toBe("True");
});

test("a volume that cannot be mounted keeps the pod without an address, until it can", () => {
  const stuck = play(newPod(), { mounts: ['secret "tls" not found'] });
  expect(stuck.status.containerStatuses[0].state).toEqual({ waiting: { reason: "ContainerCreating" } });
  expect(stuck.status.podIP).toBeUndefined();
  expect(stuck.events[0]).toMatchObject({ type: "Warning", reason: "FailedMount" });

  expect(play(stuck.pod).status).toMatchObject({ phase: "Running", podIP: "10.244.0.2" });
});

test("a deleted pod's containers are stopped, and it finishes", () => {
  const { pod } = play(newPod());

  const { status, events } = play({ ...pod, metadata: { ...pod.metadata, deletionTimestamp: "1970-01-01T00:00:00Z" } });

  expect(events.map(({ reason }) => reason)).toEqual(["Killing"]);
  expect(status).toMatchObject({ phase: "Failed", containerStatuses: [{ state: { terminated: { exitCode: 143 } } }] });
});
