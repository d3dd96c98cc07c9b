import { expect, test } from "vitest";
import { proxyFromEnvironment } from "../../../src/kube/kubeconfig/proxy-variables.ts";

const PROXY = "http://proxy.test:3128/";

test.each([
  ["https://api.test", { HTTPS_PROXY: PROXY, https_proxy: "http://other.test" }, PROXY],
  ["https://api.test", { HTTPS_PROXY: "", https_proxy: "proxy.test:3128" }, PROXY],
  ["https://api.test", { HTTP_PROXY: PROXY, ALL_PROXY: PROXY }, undefined],
  ["http://api.test", { http_proxy: PROXY }, PROXY],
  ["https://localhost", { HTTPS_PROXY: PROXY }, undefined],
  ["https://127.0.0.2", { HTTPS_PROXY: PROXY }, undefined],
  ["https://[::1]", { HTTPS_PROXY: PROXY }, undefined],
])("%s with %j", (server, env, proxy) => {
  expect(proxyFromEnvironment(new URL(server), env)).toBe(proxy);
});

test.each([
  ["*", "api.test", true],
  ["other.test, API.test ,", "api.test", true],
  ["api.test", "eu.api.test", true],
  ["api.test", "myapi.test", false],
  [".api.test", "api.test", false],
  ["*.api.test", "eu.api.test", true],
  ["api.test:443", "api.test", true],
  ["api.test:443", "api.test:6443", false],
  ["192.0.2.0/24", "192.0.2.9:6443", true],
  ["192.0.2.0/29", "192.0.2.9", false],
  ["192.0.2.9:6443", "192.0.2.9:6443", true],
  ["2.9", "192.0.2.9", false],
  ["2001:db8::/32", "[2001:db8::1]", true],
  ["2001:db8::/32", "192.0.2.9", false],
  ["2001:db8:0::1", "[2001:db8::1]", true],
  ["[2001:db8::1]:443", "[2001:db8::1]", true],
])("NO_PROXY=%s covers %s: %s", (NO_PROXY, host, covered) => {
  expect(proxyFromEnvironment(new URL(`https://${host}`), { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(
    covered ? undefined : PROXY,
  );
});

test("a proxy that cannot be used is an error, not a direct connection", () => {
  const env = { HTTPS_PROXY: "ftp://me:hunter2@proxy.test" };
  expect(() => proxyFromEnvironment(new URL("https://api.test"), env)).toThrow(
    /^HTTPS_PROXY is not an http, https or socks5 URL/,
  );
});
