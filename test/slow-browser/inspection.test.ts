import type { Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accessibilityViolations, consoleForTest, expectText, setUpBrowser } from "../support/browser.ts";
import { chromiumPath, sharedCluster } from "../support/cluster.ts";
import { describedObjects } from "../support/described.ts";
import { grant, READ, unique } from "../support/objects.ts";

describe.skipIf(!chromiumPath)("what kubectl describe shows", () => {
  const cluster = sharedCluster();
  const open = setUpBrowser();
  let namespace: string;

  beforeAll(async () => {
    namespace = await cluster.newNamespace("described");
    await cluster.apply(...describedObjects(namespace));
  });
  afterAll(async () => {
    await cluster.kubectl(["delete", "--wait=false", `ns/${namespace}`, `pv/${namespace}`]);
  });

  function reader(page: Page) {
    const section = (name: string) => page.getByRole("region", { name, exact: true });
    const link = (title: string, name: string | RegExp) =>
      section(title).getByRole("link", { name, exact: true }).first();
    return {
      section,
      link,
      follow: (title: string, name: string | RegExp) => link(title, name).click(),
      async shows(this: void, facts: Record<string, string[]>) {
        for (const [title, texts] of Object.entries(facts))
          for (const text of texts) await expectText(section(title), text);
      },
      async isAccessible(this: void) {
        expect(await accessibilityViolations(page)).toEqual([]);
      },
    };
  }

  test("each kind's page has its facts, and their links lead from one to the next", async () => {
    const served = await consoleForTest(cluster);
    const page = await open(served, `/?namespace=${namespace}`);
    const { section, link, follow, shows, isAccessible } = reader(page);
    const visit = (path: string) => page.goto(`${served.base}/resources/${path}`);
    const target = async (title: string, name: string) => (await link(title, name).getAttribute("href"))?.split("?")[0];

    await page.getByRole("navigation", { name: "Kinds" }).getByRole("link", { name: "All workloads" }).click();
    await shows({ "All workloads": ["2 pending", "localhost/busybox:1", "CronJob", "StatefulSet"] });
    await isAccessible();
    await page.getByRole("textbox", { name: "Filter", exact: true }).fill("report");
    await expect.poll(() => section("All workloads").getByRole("listitem").count()).toBe(1);
    await follow("All workloads", "report");
    await shows({
      Schedule: ["30 2 1 1 * in Europe/Oslo", "Forbid", "3 successful, 1 failed"],
      Jobs: ["No Job has run"],
    });

    await visit(`statefulsets.apps/${namespace}/ledger`);
    await shows({
      "Replicas and updates": ["RollingUpdate, partition 0", "books 2Gi, ReadWriteOnce"],
      Pods: ["No pods."],
    });
    await follow("Replicas and updates", "shop");
    await shows({
      Ports: ["80/TCPwebhttp"],
      Routing: ["ClientIP, for 10800s", "IPv4 (SingleStack)"],
      Endpoints: ["No endpoints"],
    });
    expect(await link("Pods", "Open as a list").getAttribute("href")).toContain("labels=app=shop");

    await follow("Pods", /^shop-/);
    await shows({
      Containers: [
        "GREETING=hello",
        "PASSWORD from key password of Secret database",
        "DB_* from every key of Secret database, optional",
        "POD=shop-",
        "http-get http://:http/ready delay=5s timeout=1s period=10s #success=1 #failure=3",
        "/etc/mode from settings, path mode, read-only",
      ],
      Volumes: ["sizeLimit 16Mi"],
      "Scheduling and runtime": ["dedicated=shop:NoSchedule", "Burstable", "disk=ssd", "max skew 1"],
    });
    expect(await target("Scheduling and runtime", "default")).toBe(`/resources/serviceaccounts/${namespace}/default`);
    await isAccessible();
    await follow("Containers", "database");
    await shows({ Data: ["Hidden, 13 bytes"] });
    await page.goBack();
    await follow("Containers", "settings");
    await shows({ Data: ["Immutable", "fast"] });
    await page.goBack();

    await follow("Volumes", "data");
    await shows({ "Used by": ["shop-"], Request: ["1Gi", "ReadWriteOnce"] });
    await follow("Details", namespace);
    await shows({ "Resource quotas": ["requests.storage1Gi (10%)10Gi"], "Limit ranges": ["Containercpu–250m500m–"] });
    await isAccessible();
    await visit(`persistentvolumes/${namespace}`);
    await shows({
      Source: ["csi", "driver disk.example.com", "volumeAttributes.tier gold", "zone in (a,b)", "noatime"],
    });

    await visit(`horizontalpodautoscalers.autoscaling/${namespace}/shop`);
    await shows({
      Metrics: ["cpuPodsUnknown70% of requests", "queue_depthExternalUnknown30 per pod"],
      Behaviour: ["1 pod in 60sThe largest change120s"],
    });
    await isAccessible();
    await follow("Scaling", "Deployment/shop");
    await shows({
      Pods: ["2 pending"],
      Services: ["NodePort"],
      "Pod template": ["localhost/proxy:2"],
      Events: ["ScalingReplicaSet"],
    });
    expect(await page.getByRole("region", { name: /^Owned/ }).count()).toBe(0);
    await isAccessible();

    await visit(`ingresses.networking.k8s.io/${namespace}/shop`);
    await shows({
      Rules: ["legacy:80192.0.2.10:8080", "gone:80No such Service", "shop:webNone ready"],
      TLS: ["shop-tls"],
    });
    expect(await target("Rules", "shop.example.com")).toBe("https://shop.example.com/old");
    expect(await link("Rules", "*.example.com").count()).toBe(0);
    await isAccessible();
    await follow("Rules", "legacy");
    await shows({ Endpoints: ["1 of 2 ready", "192.0.2.11Not ready8080 (web)", "legacy-1"] });
    await isAccessible();

    const [node, kubelet] = (
      await cluster.kubectl([
        "get",
        "nodes",
        "-o",
        "jsonpath={.items[0]['metadata.name','status.nodeInfo.kubeletVersion']}",
      ])
    ).split(" ");
    await visit(`nodes/${node}`);
    await shows({
      "Allocated resources": ["cpu", "%)"],
      Pods: ["demo"],
      Scheduling: ["Taints"],
      System: [kubelet],
      Conditions: ["Ready"],
    });
    await isAccessible();
    await page.setViewportSize({ width: 400, height: 800 });
    await isAccessible();
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(400);
  }, 120_000);

  test("the palette and the top bar lead to the pages that belong to no kind", async () => {
    const page = await open(await consoleForTest(cluster), `/?namespace=${namespace}`);
    await page.getByRole("banner").getByRole("link", { name: "Deploy" }).click();
    await page.waitForURL(/\/deploy\?/);
    for (const [typed, path] of Object.entries({
      "merged logs": "/logs",
      "port forw": "/port-forwards",
      workloads: "/workloads",
    })) {
      await page.getByRole("button", { name: "Go to…" }).click();
      await page.getByRole("dialog").getByRole("combobox").fill(typed);
      await page.keyboard.press("Enter");
      await page.waitForURL((url) => url.pathname === path && url.searchParams.get("namespace") === namespace);
    }
  });

  test("a part that the user may not read says so, and a node's totals are marked partial", async () => {
    const user = unique("user");
    await cluster.apply(
      ...grant(user, namespace, { apiGroups: ["", "apps"], resources: ["deployments", "events"], verbs: READ }),
      ...grant(user, "default", { resources: ["pods"], verbs: READ }),
      ...grant(user, undefined, { resources: ["nodes"], verbs: READ }),
    );
    const served = await consoleForTest({ kubeconfig: cluster.kubeconfigFor(user, { namespace: "default" }) });
    const page = await open(served, `/workloads?namespace=${namespace}`);
    const { follow, shows } = reader(page);
    await shows({ "All workloads": ["Pods not read"], "Not looked at": ["StatefulSets"] });
    await follow("All workloads", "shop");
    await shows({
      Pods: ["You may not list"],
      Services: ["You may not list services"],
      Events: ["Its own only", "ScalingReplicaSet"],
    });

    await page.getByRole("link", { name: "Nodes" }).click();
    await page.locator("td[data-shows=name] a").first().click();
    await shows({ "Allocated resources": ["Partial", "count only those in default"] });
  });
});
