import { describe, expect, test } from "vitest";
import { consoleForTest, expectRows, expectText, setUpBrowser } from "../support/browser.ts";
import { chromiumPath, sharedCluster } from "../support/cluster.ts";

describe.skipIf(!chromiumPath)("access", () => {
  const cluster = sharedCluster();
  const open = setUpBrowser();

  /** A console for a user whose only rights are these, in a namespace that holds the Deployment `api`. */
  async function consoleWithRights(verbs: string) {
    const namespace = await cluster.newNamespace("team");
    const create = (...args: string[]) => cluster.kubectl(["create", ...args, "-n", namespace]);
    await Promise.all([
      create("role", "reader", `--verb=${verbs}`, "--resource=pods,deployments.apps"),
      create("rolebinding", "reader", "--role=reader", `--user=${namespace}`),
      create("deployment", "api", "--image=localhost/busybox:1", "--replicas=0"),
    ]);
    const served = await consoleForTest({ kubeconfig: cluster.kubeconfigFor(namespace, { namespace }) });
    return { served, namespace, create };
  }

  test("F10: rights in one namespace give a working console that says what it cannot see", async () => {
    const { served, namespace } = await consoleWithRights("get,list,watch");
    const page = await open(served, "/");
    await expectText(page.getByRole("region", { name: "Not looked at" }), "Nodes");
    await page.getByRole("link", { name: "Deployments 1" }).click();
    await expectRows(page, ["api"]);
    await expectText(page.getByRole("status"), `These are from ${namespace}`);

    await page.getByRole("link", { name: "api", exact: true }).click();
    await page.locator("button[data-disabled]", { hasText: "Delete" }).hover();
    await expectText(page.getByRole("tooltip"), "delete");

    await page.getByRole("link", { name: "Deployments" }).first().click();
    await page.getByRole("button", { name: /^Namespaces:/ }).click();
    await page.getByRole("combobox", { name: "Find a namespace" }).fill("demo");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "You may not see Deployments" }).waitFor();
  });

  test("F11: without the watch verb, rows are polled and marked so", async () => {
    const { served, create } = await consoleWithRights("get,list");
    const page = await open(served, "/resources/deployments.apps");
    await expectRows(page, ["api"]);
    await page.getByText("Polling", { exact: true }).waitFor();
    await create("deployment", "worker", "--image=localhost/busybox:1", "--replicas=0");
    await expectRows(page, ["api", "worker"]);
  });

  test("--read-only is shown, and Delete is unavailable for that reason", async () => {
    const page = await open(
      await consoleForTest({ ...cluster, args: ["--read-only"] }),
      "/resources/services/demo/web",
    );
    await page.getByRole("banner").getByText("Read-only").waitFor();
    await page.locator("button[data-disabled]", { hasText: "Delete" }).focus();
    await expectText(page.getByRole("tooltip"), "read-only");
    await page.keyboard.press("Enter");
    expect(await page.getByRole("dialog").count()).toBe(0);
  });
});
