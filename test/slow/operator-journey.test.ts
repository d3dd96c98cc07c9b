import { expect, onTestFinished, test } from "vitest";
import { consoleForTest, expectText, setUpBrowser } from "../support/browser.ts";
import { chromiumPath, ownCluster } from "../support/cluster.ts";
import { IMAGE } from "../support/objects.ts";

const open = setUpBrowser();

// Draining takes every pod off the node, so this has a cluster to itself.
test.skipIf(!chromiumPath || process.getuid?.() !== 0)(
  "with no kubectl: deploy, reach, enter and measure a pod; roll out a bad image and back; drain the node",
  { timeout: 360_000 },
  async () => {
    const cluster = await ownCluster({ node: "auto" });
    onTestFinished(cluster.stop);
    expect(cluster.sandbox.node).toMatchObject({ kind: "real" });
    const page = await open(await consoleForTest(cluster), "/");
    const field = (name: string) => page.getByLabel(name, { exact: true });
    const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
    const region = (name: string) => page.getByRole("region", { name, exact: true });
    const tab = (name: string) =>
      page.getByRole("navigation", { name: "Views of this object" }).getByRole("link", { name }).click();
    async function choose(item: string) {
      await press("More");
      await page.getByRole("menuitem", { name: item }).click();
    }

    await page.getByRole("link", { name: "Deploy", exact: true }).click();
    await field("Name").fill("shop");
    await field("Image").fill(IMAGE);
    await field("Port 1").fill("8080");
    await field("Command").fill("sh -c");
    await field("Arguments").fill(
      "'trap exit TERM; echo open for business > /tmp/index.html; httpd -p 8080 -h /tmp; sleep 900 & wait'",
    );
    await press("Deploy");
    await expectText(region("Rollout"), "Complete");
    const deploymentPage = page.url();

    await page
      .getByRole("link", { name: /^shop-\w+-\w{5}$/ })
      .first()
      .click();
    await press("Forward a port");
    await field("Port number").fill("8080");
    await press("Start");
    const link = page.getByRole("dialog").getByRole("link", { name: /^localhost:/ });
    const [shop] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
    await expectText(shop.locator("body"), "open for business");
    await shop.close();
    await page.keyboard.press("Escape");

    await tab("Shell");
    const screen = page.locator(".xterm-rows");
    await expectText(screen, "#");
    await page.keyboard.type("echo $((6 * 7)) $(cat /tmp/index.html); while :; do :; done\n");
    await expectText(screen, "42 open for business");

    await tab("Summary");
    const busy = region("Usage").getByRole("img", { name: /^CPU usage over time, at most (\d{2,}m|[\d.]+$)/ });
    await busy.locator("canvas").waitFor({ timeout: 120_000 });
    const paintedShare = (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((alpha, index) => index % 4 === 3 && alpha > 0).length / (data.length / 4);
    };
    await expect.poll(() => busy.locator("canvas").evaluate(paintedShare)).toBeGreaterThan(0.01);

    await page.goto(deploymentPage);
    await choose("Set image");
    await field("Image of shop").fill("localhost/missing:2");
    await press("Set image");
    await expectText(region("Rollout"), "1 new, not ready");
    await expect.poll(() => page.getByRole("main").textContent()).toMatch(/ErrImagePull|ImagePullBackOff/);
    await choose("Roll back");
    await expectText(page.getByRole("dialog").getByRole("insertion"), IMAGE);
    await press("Roll back");
    await expectText(region("Rollout"), "Complete");
    expect(await cluster.kubectl(["get", "deployment/shop", "-o", "jsonpath={..image}"])).toBe(IMAGE);

    await page.keyboard.press("Control+k");
    await page.keyboard.type("nodes\n");
    await page.getByRole("grid").getByRole("link").first().click();
    await press("Drain");
    await expectText(page.getByRole("dialog"), "shop-");
    await press("Drain");
    await expectText(region("Drain"), "Drained");
    expect(await cluster.kubectl(["get", "pods", "-o", "jsonpath={..nodeName}"])).toBe("");
    expect(await cluster.kubectl(["get", "nodes", "-o", "jsonpath={..unschedulable}"])).toBe("true");
  },
);
