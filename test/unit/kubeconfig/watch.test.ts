import { renameSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { watchKubeconfig } from "../../../src/kube/kubeconfig/watch.ts";
import { scratchFolder } from "../../support/kubeconfigs.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function watch(...paths: string[]) {
  const onChange = vi.fn();
  const stop = watchKubeconfig({ env: { KUBECONFIG: paths.join(delimiter) } }, onChange);
  const changesAfter = (change: () => unknown, waitMs = 1000) => {
    onChange.mockClear();
    change();
    vi.advanceTimersByTime(waitMs);
    return onChange.mock.calls.length;
  };
  return { stop, changesAfter };
}

test("reports writes, renames and removals once each, until stopped", () => {
  const { write } = scratchFolder();
  const path = write("config", "a");
  const { changesAfter, stop } = watch(path);
  expect(changesAfter(() => write("neighbour", "a"))).toBe(0);
  expect(changesAfter(() => write("config", "ab"))).toBe(1);
  expect(changesAfter(() => renameSync(write("next", "cd"), path))).toBe(1);
  expect(changesAfter(() => renameSync(write("next", "ef"), path))).toBe(1);
  expect(changesAfter(() => rmSync(path))).toBe(1);
  stop();
  expect(changesAfter(() => write("config", "a"))).toBe(0);
});

test("reports a listed file that appears in a folder that did not exist", () => {
  const { dir, write } = scratchFolder();
  const { changesAfter } = watch(write("first", "a"), join(dir, "later/config"));
  expect(changesAfter(() => write("later/config", "a"))).toBe(1);
});

test("follows a swapped symlink, as in a mounted Secret", () => {
  const { dir, write } = scratchFolder();
  write("one/config", "a");
  write("two/config", "b");
  symlinkSync("one", join(dir, "data"));
  symlinkSync("two", join(dir, "next"));
  const { changesAfter } = watch(join(dir, "data/config"));
  expect(changesAfter(() => renameSync(join(dir, "next"), join(dir, "data")))).toBe(1);
});

test("does not report a file that is half written", () => {
  const { write } = scratchFolder();
  const { changesAfter } = watch(write("config", "a"));
  expect(changesAfter(() => write("config", ""), 500)).toBe(0);
  expect(changesAfter(() => write("config", "ab"))).toBe(1);
});
