import { describe, onTestFinished, test } from "vitest";
import { consoleForTest, expectRows, expectText, setUpBrowser } from "../support/browser.ts";
import { chromiumPath, ownCluster } from "../support/cluster.ts";
import { configMap } from "../support/objects.ts";

describe.skipIf(!chromiumPath)("deleting many", () => {
  const open = setUpBrowser();

  test("a selection reaches rows that the tab does not hold, in the list's order, and stops at its limit", async () => {
    const cluster = await ownCluster();
    onTestFinished(() => cluster.stop());
    await cluster.apply(...Array.from({ length: 502 }, (_, index) => configMap("default", `item-${index}`)));
    const page = await open(await consoleForTest(cluster), "/resources/configmaps?search=item&sort=Name&order=desc");
    await page.getByRole("link", { name: "item-501" }).waitFor();
    await page.getByLabel("Select all").click();
    await expectText(page.getByRole("alert"), "At most 500 can be selected at once.");
    await page.getByRole("button", { name: "Delete selected" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await page.getByRole("dialog", { name: "Deleted 500 ConfigMaps" }).getByRole("button", { name: "Close" }).click();
    await expectRows(page, ["item-1", "item-0"]);
  });
});
