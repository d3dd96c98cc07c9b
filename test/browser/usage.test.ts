import { expect, test } from "vitest";
import { openApi } from "../support/api.ts";
import { accessibilityViolations, expectText, rowNames, setUpBrowser } from "../support/browser.ts";
import { chromiumPath, sharedCluster } from "../support/cluster.ts";
import { usageSources } from "../support/usage-sources.ts";

const cluster = sharedCluster();
const open = setUpBrowser();

test.skipIf(!chromiumPath)("usage is sorted, drawn and charted, and reads unavailable without a source", async () => {
  const sources = await usageSources(cluster);
  let atMs = Date.now();
  sources.timestamp = () => new Date((atMs += 10_000)).toISOString();
  sources.pods = { "demo/cache-0": [{ cpu: "42000000n", memory: "3Mi" }] };
  const api = await openApi(sources.kubeconfig, { timing: { sampleMs: 500 } });

  const page = await open(api, "/resources/pods?namespace=demo&sort=CPU&order=desc");
  const row = page.getByRole("row", { name: /cache-0/ });
  await expectText(row, "42m");
  await expect.poll(() => row.locator(".sparkline polyline").count()).toBe(2);
  expect((await rowNames(page))[0]).toBe("cache-0");
  expect(await accessibilityViolations(page)).toEqual([]);

  await row.getByRole("link", { name: "cache-0" }).click();
  const usage = page.getByRole("region", { name: "Usage" });
  await expectText(usage, "From metrics.k8s.io");
  await expectText(usage, "Memory 3Mi");
  const chart = usage.getByRole("img", { name: "CPU usage over time, at most 42m" });
  await chart.locator("canvas").waitFor();
  const { width, height } = (await chart.boundingBox())!;
  await chart.hover({ position: { x: width - 20, y: height / 2 } });
  await expectText(usage, "CPU 42m at ");
  expect(await accessibilityViolations(page)).toEqual([]);

  sources.isBroken = true;
  await expectText(usage, "Usage is unavailable. metrics.k8s.io:");
  await page.goBack();
  await expectText(row, "unavailable");
});
