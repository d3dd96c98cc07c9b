import { expect, onTestFinished, test } from "vitest";
import { accessibilityViolations, consoleForTest, expectText, setUpBrowser } from "../support/browser.ts";
import { chromiumPath, sharedCluster } from "../support/cluster.ts";
import { IMAGE } from "../support/objects.ts";

const cluster = sharedCluster();
const open = setUpBrowser();

// One quick pass through each page that acts on a workload. test/slow-browser goes into each in depth.
test.skipIf(!chromiumPath || !cluster.realNode)(
  "deploy, scale, read, enter and reach a workload",
  { timeout: 120_000 },
  async () => {
    const namespace = await cluster.newNamespace("tour");
    onTestFinished(async () => {
      await cluster.kubectl(["delete", "namespace", namespace, "--wait=false"]);
    });
    const page = await open(await consoleForTest(cluster), `/deploy?namespace=${namespace}`);
    const field = (name: string) => page.getByLabel(name, { exact: true });
    const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
    const follow = (name: string) => page.getByRole("link", { name, exact: true }).last().click();
    const region = (name: string) => page.getByRole("region", { name, exact: true });

    await field("Name").fill("shop");
    await field("Image").fill(IMAGE);
    await field("Replicas").fill("0");
    await field("Port 1").fill("8080");
    await field("Command").fill(
      "sh -c 'trap exit TERM; echo open | tee /tmp/index.html; httpd -p 8080 -h /tmp; sleep 900 & wait'",
    );
    await press("Deploy");

    await press("Scale");
    await page.getByRole("dialog").getByLabel("Replicas").fill("1");
    await press("Scale");
    await expectText(region("Rollout"), "1 of 1 updated");
    expect(await accessibilityViolations(page)).toEqual([]);
    await follow("Logs");
    await expectText(page.getByRole("log"), "open");

    await follow("All workloads");
    await expectText(page.getByRole("main"), IMAGE);
    await follow("Services");
    await follow("shop");
    await press("Forward a port");
    await press("Start");
    const address = await page
      .getByRole("dialog")
      .getByRole("link", { name: /^localhost:/ })
      .getAttribute("href");
    expect(await (await fetch(address!)).text()).toBe("open\n");
    await page.keyboard.press("Escape");

    await page
      .getByRole("link", { name: /^shop-\w+-\w{5}$/ })
      .first()
      .click();
    await follow("Shell");
    await expectText(page.locator(".xterm-rows"), "#");
    await page.keyboard.type("echo $((6 * 7))\n");
    await expectText(page.locator(".xterm-rows"), "42");
  },
);
