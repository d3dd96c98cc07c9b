import fc from "fast-check";
import { expect, test } from "vitest";
import { debugSecurityContext } from "../../../src/console/terminal/debug-container.ts";
import { announcedProcessId } from "../../../src/console/terminal/shells.ts";
import { safeFileName } from "../../../src/model/file-name.ts";
import { tcpPortsOfPod, tcpPortsOfService, webSchemeOf } from "../../../src/model/ports.ts";

const metadata = { name: "app" };

test.each([
  ["/var/log/app.log", "app.log"],
  ["/root/.bashrc", "bashrc"],
  ["/tmp/-rf", "rf"],
  ["/tmp/..", "download"],
  ["/tmp/", "download"],
  ["/tmp/报告 1.pdf", "报告_1.pdf"],
  ["/tmp/a\r\nb\\c", "a__b_c"],
  ["/tmp/gnp.\u202eexe", "gnp._exe"],
])("%j is saved as %s", (path, name) => expect(safeFileName(path)).toBe(name));

test("any path gives a short name that can go into a header", () => {
  const property = fc.property(fc.string({ unit: "binary", maxLength: 300, size: "max" }), (path) => {
    const name = safeFileName(path);
    expect(name).toMatch(/^(?![.-])[^\p{C}\s"'/\\;:%]{1,120}$/u);
    expect(decodeURIComponent(encodeURIComponent(name))).toBe(name);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["\x1b]7700;42\x07/ # ", "42"],
  ["bash: warning: setlocale\r\n\x1b]7700;42\x07\x1b]7700;43\x07", "42"],
  ["\x1b]7700;4", undefined],
  ["\x1b]7700;1\x07", undefined],
  ["\x1b]7700;-1\x07", undefined],
])("the process id in %j is %s", (output, id) => expect(announcedProcessId(output)).toBe(id));

test.each([
  ["nothing", {}, {}, {}],
  ["the user, but no privilege", {}, { runAsUser: 7, privileged: true }, { runAsUser: 7 }],
  ["a user where the image's would be refused", { runAsNonRoot: true }, {}, { runAsUser: 65_532 }],
  ["no user where the pod names one", { runAsNonRoot: true, runAsUser: 7 }, {}, {}],
  ["dropped capabilities", {}, { capabilities: { drop: ["ALL"] } }, { capabilities: { drop: ["ALL"] } }],
])("a debug container is given %s", (_what, ofPod, ofTarget, expected) => {
  const target = { name: "main", securityContext: ofTarget };
  const pod = { metadata, spec: { containers: [target], securityContext: ofPod } };
  expect(debugSecurityContext(pod, target)).toEqual(expected);
});

test("only TCP ports can be forwarded, a sidecar's among them", () => {
  const containers = [{ name: "main", ports: [{ containerPort: 53, protocol: "UDP" }, { containerPort: 80 }] }];
  const initContainers = [
    { name: "once", ports: [{ containerPort: 1 }] },
    { name: "sidecar", restartPolicy: "Always", ports: [{ containerPort: 15_000 }] },
  ];
  expect(tcpPortsOfPod({ metadata, spec: { containers, initContainers } }).map(({ port }) => port)).toEqual([
    80, 15_000,
  ]);
  const ports = [{ port: 53, protocol: "UDP" }, { port: 80 }, { port: 443, targetPort: "tls" }];
  expect(tcpPortsOfService({ metadata, spec: { ports } }).map(({ target }) => target)).toEqual([80, "tls"]);
});

test.each([
  [{ port: 8080 }, "http"],
  [{ port: 443 }, "https"],
  [{ port: 9000, name: "https-metrics" }, "https"],
  [{ port: 8443, name: "web", appProtocol: "http" }, "http"],
])("the link to %j is %s", (port, scheme) => expect(webSchemeOf(port)).toBe(scheme));
