import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readManifestFile } from "../../../src/console/deploy/read-file.ts";
import { appObjects } from "../../../src/model/deploy/app-objects.ts";
import { appNameFault } from "../../../src/model/deploy/app-spec.ts";
import { imageReferenceFault } from "../../../src/model/deploy/image-reference.ts";
import { credentialFile, holdsCredentials, pullSecret, textToBase64 } from "../../../src/model/deploy/pull-secret.ts";
import { splitWords } from "../../../src/model/deploy/words.ts";
import { draftFaults, EMPTY_DRAFT, specOf } from "../../../src/web/deploy/draft.ts";

describe("a command line", () => {
  test.each([
    ["", []],
    [" \t\n", []],
    ["sh  -c\t'echo $HOME *'", ["sh", "-c", "echo $HOME *"]],
    [`--name="a b"c "it's" ''`, ["--name=a bc", "it's", ""]],
    ["a\\ b", ["a\\", "b"]],
    ["echo 'open", undefined],
  ])("%j is %j", (text, words) => expect(splitWords(text)).toEqual(words));

  test("gives back any words that were quoted", () => {
    const words = fc.array(fc.string().filter((word) => !word.includes("'")));
    fc.assert(
      fc.property(words, (given) => {
        expect(splitWords(given.map((word) => `'${word}'`).join(" "))).toEqual(given);
      }),
      { seed: 1 },
    );
  });
});

describe("an image reference", () => {
  const hex = (digits: number) => "a".repeat(digits);
  test.each([
    "nginx",
    "localhost:5000",
    "Registry.Example.com:443/a/b__c.d---e:_V1.0-x",
    "a_b/c",
    "[::1]/a",
    `a@sha384:${hex(96)}`,
    `a:1@sha512:${hex(128)}`,
    `example.com/${"z".repeat(255)}:${"t".repeat(128)}`,
    hex(63),
  ])("%s is valid", (reference) => expect(imageReferenceFault(reference)).toBeUndefined());

  test.each([
    ["", "Name an image"],
    [" nginx", "spaces"],
    ["nginx\n", "spaces"],
    ["https://example.com/a", "scheme"],
    ["Nginx", "lower case"],
    ["example.com:x/a", "port"],
    ["[fe80::1%eth0]/a", "IPv6"],
    ["-a.com/a", "Each part"],
    ["a___b", "Each part"],
    ["a..b", "Each part"],
    ["a//b", "Each part"],
    ["a/", "Each part"],
    [":1", "Each part"],
    ["z".repeat(256), "255"],
    ["a:", "tag"],
    ["a:.1", "tag"],
    [`a:${"t".repeat(129)}`, "tag"],
    [`a@md5:${hex(32)}`, "sha256:"],
    [`a@sha256:${hex(63)}`, "64"],
    [`a@sha256:${"A".repeat(64)}`, "lower-case"],
    [hex(64), "ID"],
  ])("%j is not: %s", (reference, why) => expect(imageReferenceFault(reference)).toContain(why));
});

test.each([
  ["a", true],
  ["web-2", true],
  ["a".repeat(63), true],
  ["a".repeat(64), false],
  ["", false],
  ["2web", false],
  ["web-", false],
  ["Web", false],
  ["a.b", false],
])("the name %j is valid: %s", (name, valid) => expect(appNameFault(name) === undefined).toBe(valid));

describe("the form", () => {
  const draft = { ...EMPTY_DRAFT, name: " web ", containerImage: "nginx" };
  const port = (port: string, targetPort = "", protocol = "TCP") => ({ port, targetPort, protocol });

  test("with a name and an image alone makes a bare Deployment", () => {
    const labels = { app: "web" };
    expect(draftFaults(draft, "shop")).toEqual({});
    expect(appObjects(specOf(draft, "shop"), () => "")).toEqual({
      deployment: {
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { name: "web", namespace: "shop", labels },
        spec: {
          replicas: 1,
          selector: { matchLabels: labels },
          template: { metadata: { labels }, spec: { containers: [{ name: "web", image: "nginx" }] } },
        },
      },
    });
  });

  test("reads millicores, and takes a blank target port for the port", () => {
    expect(specOf({ ...draft, cpuRequirement: "250m", portMappings: [port("80"), port("")] }, "shop")).toMatchObject({
      cpuRequirement: 0.25,
      portMappings: [{ port: 80, targetPort: 80 }],
    });
  });

  test.each([
    [{ replicas: "1.5" }, "replicas"],
    [{ replicas: "" }, "replicas"],
    [{ cpuRequirement: "0,5" }, "cpuRequirement"],
    [{ cpuRequirement: "-1" }, "cpuRequirement"],
    [{ memoryRequirement: "64MB" }, "memoryRequirement"],
    [{ memoryRequirement: "64m" }, "memoryRequirement"],
    [{ containerCommandArgs: '"' }, "containerCommandArgs"],
    [{ isExternal: true }, "isExternal"],
    [{ imagePullSecret: "A" }, "imagePullSecret"],
    [{ portMappings: [port("", "80")] }, "portMappings.0.port"],
    [{ portMappings: [port("80", "65536")] }, "portMappings.0.targetPort"],
    [{ portMappings: [port("80"), port("80", "", "UDP"), port("80")] }, "portMappings.2.port"],
    [{ labels: [{ key: "", value: "a" }] }, "labels.0.key"],
    [{ labels: [{ key: "example.com/a", value: "a b" }] }, "labels.0.value"],
    [{ variables: [{ name: "A=1", value: "" }] }, "variables.0.name"],
  ])("blames %j on %s", (change, field) => {
    expect(Object.keys(draftFaults({ ...draft, ...change }, "shop"))).toEqual([field]);
  });
});

describe("a pull secret", () => {
  const secretOf = (data: string) => pullSecret({ name: "a", namespace: "b", data });

  test("keeps a password outside ASCII, and base64 that was wrapped", () => {
    const data = textToBase64(credentialFile("example.com", "ann", "pä:ß🔑"));
    expect(secretOf(data.replace(/.{76}/g, "$&\n")).data).toEqual({ ".dockerconfigjson": data });
    const { auth } = JSON.parse(Buffer.from(data, "base64").toString()).auths["example.com"];
    expect(Buffer.from(auth, "base64").toString()).toBe("ann:pä:ß🔑");
  });

  test.each(["", "{}", "e30", btoa("hunter2"), btoa("[]"), btoa("null")])(
    "refuses %j, and does not quote it",
    (data) => {
      expect(() => secretOf(data)).toThrow(
        expect.objectContaining({ code: 400, message: expect.not.stringContaining("hunter2") }),
      );
    },
  );

  test.each([
    [{ auths: { a: { auth: "x" } } }, true],
    [{ a: { username: "u", password: "p" } }, true],
    [{ auths: { a: {} }, credsStore: "desktop" }, false],
  ])("%j holds credentials: %s", (file, holds) => expect(holdsCredentials(file)).toBe(holds));
});

describe("a file", () => {
  const read = (content: string) =>
    readManifestFile(content, 30_000).entries.map((entry) =>
      "fault" in entry ? `${entry.line} ${entry.fault}` : `${entry.line} ${entry.manifest.kind} ${entry.manifest.name}`,
    );

  test("is flattened, with each object's line", () => {
    const content = `kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: a}}
- apiVersion: v1
  kind: PodList
  items:
  - metadata: {name: b}
---
{apiVersion: example.com/v1, kind: AllowList, metadata: {name: c}}
---
`;
    expect(read(content)).toEqual(["3 Service a", "7 Pod b", "9 AllowList c"]);
  });

  test.each([
    ["words", "not a Kubernetes object"],
    ["- kind: Pod", "bare list"],
    ["apiVersion: v1", "no kind"],
    ["{apiVersion: v1, kind: Service, metadata: {name: shop/web}}", "contain /"],
    ["{apiVersion: v1, kind: Service, metadata: {name: null}}", "no metadata.name"],
    ["{apiVersion: a/b/c, kind: Pod}", "needs an apiVersion"],
    ["{apiVersion: v1, kind: Pod, metadata: {namespace: 12}}", "must be text"],
  ])("with %j says why it is no object", (content, why) =>
    expect(read(content)).toEqual([expect.stringContaining(why)]),
  );

  test.each([
    ["nothing but a comment", "# a\n---\n", 400],
    ["an empty List", "{kind: List, items: []}", 400],
    ["an open bracket", "a: [", 400],
    ["too many bytes", `# ${"é".repeat(140_000)}`, 413],
    ["too many objects", "a: 1\n---\n".repeat(501), 413],
  ])("with %s is refused", (_, content, code) =>
    expect(() => read(content)).toThrow(expect.objectContaining({ code })),
  );

  test("that takes too long to read is given up on, and the next is read as usual", () => {
    expect(() => readManifestFile("]".repeat(200_000), 5)).toThrow("takes too long");
    expect(read("{apiVersion: v1, kind: Pod, metadata: {generateName: a}}")).toEqual(["1 Pod "]);
  });

  test("may be JSON objects one after another", () => {
    const pod = (name: string, indent: number) =>
      JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name } }, null, indent);
    expect(read(`${pod("a", 0)}\r\n${pod("b", 2)}\n\n${pod("c", 0)}`)).toEqual(["1 Pod a", "2 Pod b", "10 Pod c"]);
  });
});
