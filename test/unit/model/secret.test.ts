import { expect, test } from "vitest";
import { MASK, maskSecret } from "../../../src/model/secret.ts";

test.each([
  ["an ordinary note", false],
  ["postgres://app:s3cret@db", true],
  [btoa("s3cret\n"), true],
  ['{"kind":"Secret","stringData":{"password":"an earlier one"}}', true],
  [JSON.stringify('{"data":{"password":"b2xk"}}'), true],
  ["kind: Secret\ndata:\n  password: b2xk", true],
  ["H4sI".repeat(100), true],
])("the annotation %j is masked: %s", (note, masked) => {
  const secret = {
    metadata: { name: "a", annotations: { note } },
    data: { password: btoa("s3cret\n"), empty: "", blob: "//4AgA==" },
  };
  const before = structuredClone(secret);
  expect(maskSecret(secret)).toEqual({
    metadata: { name: "a", annotations: { note: masked ? MASK : note } },
    data: { password: MASK, empty: MASK, blob: MASK },
  });
  expect(secret).toEqual(before);
});
