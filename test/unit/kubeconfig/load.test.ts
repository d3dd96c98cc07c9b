import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadKubeconfig } from "../../../src/kube/kubeconfig/load.ts";
import { EXEC_V1, failureOf, kubeconfigOf, scratchFolder, trusted } from "../../support/kubeconfigs.ts";

const load = (content: unknown) => loadKubeconfig({ path: scratchFolder().write("config", content), env: {} });

describe("finding files", () => {
  test("--kubeconfig comes before KUBECONFIG, which comes before the home folder", async () => {
    const { dir: HOME, write } = scratchFolder();
    write(".kube/config", kubeconfigOf({ name: "home" }));
    const KUBECONFIG = write("listed", kubeconfigOf({ name: "listed" }));
    const path = write("flag", kubeconfigOf({ name: "flag" }));
    const names = async (options: object) => (await loadKubeconfig(options)).contexts.map(({ name }) => name);
    expect(await names({ path, env: { HOME, KUBECONFIG } })).toEqual(["flag"]);
    expect(await names({ env: { HOME, KUBECONFIG } })).toEqual(["listed"]);
    expect(await names({ env: { HOME, KUBECONFIG: "" } })).toEqual(["home"]);
  });

  test("no file is not an error, unless it was asked for by name", async () => {
    const { dir } = scratchFolder();
    expect(await loadKubeconfig({ env: { HOME: dir } })).toMatchObject({ found: false, contexts: [] });
    await expect(loadKubeconfig({ path: join(dir, "absent") })).rejects.toThrow(/absent does not exist/);
    await expect(loadKubeconfig({ path: dir })).rejects.toThrow(/is a folder/);
  });

  test("an empty file is found, and has no current context", async () => {
    const kubeconfig = await load("");
    expect(kubeconfig.found).toBe(true);
    expect(() => kubeconfig.resolve()).toThrow(/No current context/);
  });

  test("paths are relative to the file that names them", async () => {
    const { write } = scratchFolder();
    const [authority, token] = [write("a/ca.crt", "-"), write("b/token", "-")];
    const { users, ...rest } = kubeconfigOf({
      cluster: { "certificate-authority": "ca.crt" },
      user: { tokenFile: "token" },
    });
    const KUBECONFIG = [write("a/config", rest), write("b/config", { users })].join(delimiter);
    expect((await loadKubeconfig({ env: { KUBECONFIG } })).resolve()).toMatchObject({
      certificateAuthority: { file: authority },
      authentication: { file: token },
    });
  });
});

describe("in a pod", () => {
  function pod() {
    const { dir, write } = scratchFolder();
    const files = {
      token: write("token", "t"),
      authority: write("ca.crt", "-"),
      namespace: write("namespace", "ops\n"),
    };
    const env = { HOME: dir, KUBERNETES_SERVICE_HOST: "::1", KUBERNETES_SERVICE_PORT: "6443" };
    return { files, write, options: { env, serviceAccountDir: dir } };
  }

  test("the service account is the current context", async () => {
    const { files, options } = pod();
    const kubeconfig = await loadKubeconfig(options);
    expect(kubeconfig).toMatchObject({ found: true, contexts: [{ name: "in-cluster", server: "https://[::1]:6443" }] });
    expect(kubeconfig.resolve()).toMatchObject({
      namespace: "ops",
      insecure: false,
      certificateAuthority: { file: files.authority },
      authentication: { type: "tokenFile", file: files.token },
    });
  });

  test("the service account does not stand in for a kubeconfig that lacks a current context", async () => {
    const { write, options } = pod();
    write(".kube/config", { ...kubeconfigOf(), "current-context": "" });
    const kubeconfig = await loadKubeconfig(options);
    expect(() => kubeconfig.resolve()).toThrow(/No current context/);
  });
});

test.each([
  ["a tab", "users:\n- name: a\n  user:\n\ttoken: hunter2\n", /line 4: A tab/],
  ["an open quote", 'users:\n- name: a\n  user: {token: "hunter2', /line 3: Something is missing/],
  ["a wrong type", "users:\n- name: a\n  user:\n    token: [hunter2]\n", /line 4: users\[0\].user.token must be text/],
  ["bad base64", "users:\n- user:\n    client-key-data: hunter2!\n", /line 3: .*client-key-data must be base64/],
  ["a repeated name", "users:\n- name: a\n- name: a\n", /line 3: The user "a" is already defined on line 2/],
  ["a manifest", "apiVersion: v1\nkind: Secret\n", /line 2: This is not a kubeconfig/],
  ["a bare token", "hunter2\n", /line 1: This is not a kubeconfig/],
  ["over 10 MB", Buffer.alloc(11 * 1024 * 1024, "#"), /config: The file is larger than 10 MB/],
])("a file with %s is refused by name and line, without its credentials", async (_name, content, message) => {
  const error = await failureOf(load(content));
  expect(error).toMatchObject({ code: 503, reason: "BadKubeconfig", message: expect.stringMatching(message) });
  expect(error.message).toMatch(/quarterdeck-kubeconfig-\w+.config/);
  expect(error.message).not.toContain("hunter2");
});

const exec = { apiVersion: EXEC_V1, command: "plugin", interactiveMode: "Never" };

test.each([
  [{ context: { cluster: "gone" } }, /names the cluster "gone"/],
  [{ context: { cluster: "" } }, /names no cluster/],
  [{ context: { user: "gone" } }, /names the user "gone"/],
  [{ cluster: { server: "" } }, /has no server/],
  [{ cluster: { server: "ftp://me:hunter2@api.test" } }, /not a URL/],
  [{ cluster: { "proxy-url": "ftp://me:hunter2@proxy.test" } }, /proxy-url/],
  [{ cluster: { "certificate-authority": "~/ca.crt" } }, /ca.crt, which does not exist.*~ is not expanded/],
  [{ cluster: { ...trusted, "certificate-authority": "ca.crt" } }, /both certificate-authority and/],
  [{ cluster: { ...trusted, "insecure-skip-tls-verify": true } }, /and insecure-skip-tls-verify/],
  [{ user: { "client-certificate-data": "YQ==" } }, /no key/],
  [{ user: { "client-certificate-data": "YQ==", "client-key": "LS0thunter2" } }, /must be the path of a file/],
  [{ user: { token: "hunter2", username: "me" } }, /both a token and a username/],
  [{ user: { tokenFile: "gone" } }, /tokenFile .*gone, which does not exist/],
  [{ user: { "as-groups": ["ops"] } }, /no user to act as/],
  [{ user: { "auth-provider": { name: "gcp" } } }, /gke-gcloud-auth-plugin/],
  [{ user: { "auth-provider": { name: "oidc" } } }, /no id-token/],
  [{ user: { "auth-provider": { name: "oidc" }, exec } }, /both exec and auth-provider/],
  [{ user: { exec: { ...exec, command: "" } } }, /no command/],
  [{ user: { exec: { ...exec, apiVersion: `${EXEC_V1}alpha1` } } }, /Update the tool/],
  [{ user: { exec: { ...exec, interactiveMode: null } } }, /needs interactiveMode/],
])("%j breaks its own context and no other", async (sections, message) => {
  const { write } = scratchFolder();
  const files = [write("broken", kubeconfigOf(sections)), write("sound", kubeconfigOf({ name: "sound" }))];
  const kubeconfig = await loadKubeconfig({ env: { KUBECONFIG: files.join(delimiter) } });
  const error = await failureOf(Promise.resolve().then(() => kubeconfig.resolve()));
  expect(error).toMatchObject({ code: 503, reason: "BadKubeconfig", message: expect.stringMatching(message) });
  expect(error.message).toContain(`${files[0]}, line `);
  expect(error.message).not.toContain("hunter2");
  expect(kubeconfig.contexts.map(({ name }) => name)).toEqual(["sound", "test"]);
  expect(kubeconfig.resolve("sound").name).toBe("sound");
});

test("an unknown name is a 404, but an undefined current context is the file's fault", async () => {
  const kubeconfig = await load({ ...kubeconfigOf(), "current-context": "gone" });
  expect(() => kubeconfig.resolve("constructor")).toThrow(expect.objectContaining({ code: 404 }));
  expect(() => kubeconfig.resolve()).toThrow(expect.objectContaining({ code: 503 }));
});

test("a resolved context differs only when its meaning does", async () => {
  const sections = { user: { token: "one" }, context: { namespace: "team-a" } };
  const first = (await load(kubeconfigOf(sections))).resolve();
  expect(first.namespace).toBe("team-a");
  expect((await load(`# moved\n${JSON.stringify(kubeconfigOf(sections))}`)).resolve()).toStrictEqual(first);
  expect((await load(kubeconfigOf({ ...sections, user: { token: "two" } }))).resolve()).not.toEqual(first);
});

test.each([
  [{ server: "https://me:hunter2@api.test:443/k8s/?a=b" }, "https://api.test/k8s", false],
  [{ server: "https://api.test", "insecure-skip-tls-verify": true }, "https://api.test", true],
  [{ server: "api.test:8080" }, "http://api.test:8080", true],
])("G16: %j shows its server, and whether it is verified", async (cluster, server, insecure) => {
  const kubeconfig = await load(kubeconfigOf({ cluster }));
  expect(kubeconfig.resolve()).toMatchObject({ server, insecure });
  expect(kubeconfig.contexts).toEqual([{ name: "test", server }]);
});
