import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { consoleForTest, expectText, rowNames, setUpBrowser } from "../support/browser.ts";
import { chromiumPath, sharedCluster } from "../support/cluster.ts";
import { startConsole, type RunningConsole } from "../support/console.ts";
import { configMap, grant, idlePod, pod, READ, unique } from "../support/objects.ts";

describe.skipIf(!chromiumPath)("finding what is wrong", () => {
  const cluster = sharedCluster();
  const open = setUpBrowser();
  let served: RunningConsole;
  let namespace: string;

  beforeAll(async () => {
    [served, namespace] = await Promise.all([startConsole(cluster), cluster.newNamespace("triage")]);
    await cluster.apply(idlePod(namespace, "kube-prometheus-stack-kube-state-metrics-7c9f8d6b5d-x2k4q"));
  });
  afterAll(() => served.stop());

  test("Back returns to the same place in a list", async () => {
    await cluster.apply(...Array.from({ length: 120 }, (_, number) => configMap(namespace, `item-${number}`)));
    const page = await open(served, `/resources/configmaps?namespace=${namespace}`);
    await page.getByRole("link", { name: "item-0", exact: true }).hover();
    await page.mouse.wheel(0, 100_000);
    await page.getByRole("link", { name: "item-115", exact: true }).click();
    await page.getByRole("heading", { name: "item-115" }).waitFor();
    await page.goBack();
    await expectText(page.locator("tr[aria-selected=true]"), "item-115");
    expect(await rowNames(page)).not.toContain("item-0");
  });

  test("a long name leaves its own end and its health in view at 400 px", async () => {
    const page = await open(served, `/resources/pods?namespace=${namespace}`, {
      viewport: { width: 400, height: 700 },
    });
    const health = (await page.locator("td[data-shows=health] svg").boundingBox())!;
    expect(health.x + health.width).toBeLessThan(300);
    expect(await page.locator(".long-name").evaluate((name) => name.scrollWidth <= name.clientWidth)).toBe(true);
  });

  test("the demo's pods show their memory on a laptop's screen", async () => {
    const page = await open(served, "/resources/pods?search=demo", { viewport: { width: 1360, height: 900 } });
    await page.getByRole("link", { name: "mailer" }).waitFor();
    const heading = page.getByRole("columnheader", { name: "Memory" });
    await expect.poll(() => heading.evaluate((cell) => cell.getBoundingClientRect().right)).toBeLessThanOrEqual(1361);
  });

  test("the deploy form outlasts a look at another page", async () => {
    const page = await open(served, "/deploy");
    await page.getByLabel("Name", { exact: true }).fill("half-typed");
    await page.getByRole("link", { name: "Secrets", exact: true }).click();
    await page.getByRole("heading", { name: "Secrets", exact: true }).waitFor();
    await page.goBack();
    expect(await page.getByLabel("Name", { exact: true }).inputValue()).toBe("half-typed");
  });

  test("a user whose context has no namespace is asked for it, and told what the overview then leaves out", async () => {
    const user = unique("user");
    await cluster.apply(...grant(user, namespace, { resources: ["pods"], verbs: READ }));
    const own = await consoleForTest({ kubeconfig: cluster.kubeconfigFor(user) });
    const page = await open(own, "/");
    await page.getByRole("textbox", { name: "Your namespace" }).fill(namespace);
    await page.keyboard.press("Enter");
    await expectText(page.getByRole("list", { name: "Counts" }), "Pods 1");
    await page.goto(`${own.base}/?namespace=${namespace},demo`);
    await expectText(page.getByRole("alert"), "You may not list Pods in demo");
  });

  test("a page whose code could not be fetched opens once the console is back", async () => {
    const first = await consoleForTest(cluster);
    const page = await open(first, "/resources/namespaces?search=kube-public");
    const link = page.getByRole("link", { name: "kube-public" });
    await link.waitFor();
    await first.stop();
    await link.click();
    await page.getByText("Waiting for Quarterdeck").waitFor();
    await consoleForTest({ ...cluster, token: first.token, args: ["--port", new URL(first.origin).port] });
    await page.getByRole("heading", { name: "kube-public" }).waitFor();
  });

  test.skipIf(!cluster.realNode)("logs open on the init container that fails, and outlast their pod", async () => {
    const initContainers = pod("", "", "echo migration failed; exit 3").spec.containers.map((one) => ({
      ...one,
      name: "migrate",
    }));
    await cluster.apply(pod(namespace, "stuck", "sleep 600", { initContainers }));
    await cluster.kubectl([
      "wait",
      "pod/stuck",
      "-n",
      namespace,
      "--for",
      "jsonpath={.status.initContainerStatuses[0].lastState.terminated.exitCode}=3",
    ]);
    const page = await open(served, `/resources/pods/${namespace}/stuck?tab=logs`);
    await expectText(page.getByRole("main"), "migration failed");

    await cluster.kubectl(["delete", "pod/stuck", "-n", namespace]);
    await expectText(page.getByRole("main"), "The pod was deleted.");
    await expectText(page.getByRole("alert"), "This Pod was deleted.");
    await expectText(page.getByRole("main"), "migration failed");
  });
});
