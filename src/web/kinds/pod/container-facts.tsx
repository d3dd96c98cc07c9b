import type { ReactNode } from "react";
import type { Container, Pod } from "../../../model/object.ts";
import { LongText } from "../../object/long-text.tsx";
import { lines } from "../../ui/folding.tsx";
import type { Fact } from "../../ui/page.tsx";
import { fieldsOf } from "../fields.ts";
import { fieldLines, linkTo } from "../references.tsx";
import { amountsText, handlerText, probeTiming } from "../spec-text.ts";
import { commandLine, downwardValue } from "./containers.ts";

type EnvVar = NonNullable<Container["env"]>[number];
type EnvSource = NonNullable<Container["envFrom"]>[number];

const MAX_INLINE_VALUE = 120;

/** What a container's spec says. `pod` is absent for a template, whose fields have no values yet. */
export function containerFacts(container: Container, namespace: string | undefined, pod?: Pod): Fact[] {
  const {
    image,
    imagePullPolicy,
    resources,
    lifecycle,
    envFrom = [],
    env = [],
    volumeMounts = [],
    volumeDevices = [],
  } = container;
  const command = commandLine(container);
  const ports = container.ports?.map(({ containerPort, protocol = "TCP", name, hostPort }) =>
    [`${containerPort}/${protocol}`, name && `(${name})`, hostPort && `on host port ${hostPort}`]
      .filter(Boolean)
      .join(" "),
  );
  const probe = (it: Container["livenessProbe"]) => it && annotated(handlerText(it), probeTiming(it));
  const mounts = volumeMounts.map(({ mountPath, name, readOnly, subPath, subPathExpr }) => {
    const part = subPath || subPathExpr;
    return annotated(mountPath, `from ${name}${part ? `, path ${part}` : ""}${readOnly ? ", read-only" : ""}`);
  });
  return [
    ["Image", annotated(image ?? "", imagePullPolicy && `pull ${imagePullPolicy}`)],
    ["Command", command && <LongText text={command} />],
    ["Working directory", container.workingDir && <code>{container.workingDir}</code>],
    ["Ports", ports?.join(", ")],
    ["Requests", amountsText(resources?.requests)],
    ["Limits", amountsText(resources?.limits)],
    ["Startup", probe(container.startupProbe)],
    ["Liveness", probe(container.livenessProbe)],
    ["Readiness", probe(container.readinessProbe)],
    ["After start", lifecycle?.postStart && <code>{handlerText(lifecycle.postStart)}</code>],
    ["Before stop", lifecycle?.preStop && <code>{handlerText(lifecycle.preStop)}</code>],
    [
      "Environment",
      lines([
        ...envFrom.map((source) => sourceLine(source, namespace)),
        ...env.map((variable) => variableLine(variable, namespace, pod)),
      ]),
    ],
    [
      "Mounts",
      lines([...mounts, ...volumeDevices.map(({ devicePath, name }) => annotated(devicePath, `device from ${name}`))]),
    ],
    ["Security", fieldLines(fieldsOf(container.securityContext))],
  ];
}

function annotated(code: string, note: ReactNode): ReactNode {
  return (
    <>
      <code>{code}</code> <span className="muted">{note}</span>
    </>
  );
}

function origin(
  configMap: { name?: string; optional?: boolean } | undefined,
  secret: typeof configMap,
  namespace: string | undefined,
) {
  const { name, optional } = configMap ?? secret ?? {};
  return (
    <>
      {configMap ? "ConfigMap" : "Secret"} {linkTo(configMap ? "configmaps" : "secrets", name, namespace)}
      {optional && ", optional"}
    </>
  );
}

function sourceLine({ prefix = "", configMapRef, secretRef }: EnvSource, namespace: string | undefined): ReactNode {
  return annotated(`${prefix}*`, <>from every key of {origin(configMapRef, secretRef, namespace)}</>);
}

function variableLine(
  { name, value = "", valueFrom }: EnvVar,
  namespace: string | undefined,
  pod: Pod | undefined,
): ReactNode {
  if (!valueFrom) {
    const text = `${name}=${value}`;
    return text.length > MAX_INLINE_VALUE || text.includes("\n") ? <LongText text={text} /> : <code>{text}</code>;
  }
  const { configMapKeyRef, secretKeyRef, fieldRef, resourceFieldRef } = valueFrom;
  const key = (configMapKeyRef ?? secretKeyRef)?.key;
  if (key) {
    return annotated(
      name,
      <>
        from key {key} of {origin(configMapKeyRef, secretKeyRef, namespace)}
      </>,
    );
  }
  if (fieldRef) {
    const known = pod && downwardValue(pod, fieldRef.fieldPath);
    return annotated(known === undefined ? name : `${name}=${known}`, `from ${fieldRef.fieldPath}`);
  }
  if (resourceFieldRef) {
    const { resource, containerName } = resourceFieldRef;
    return annotated(name, `from ${resource}${containerName ? ` of ${containerName}` : ""}`);
  }
  return annotated(
    name,
    `from ${fieldsOf(valueFrom)
      .map(({ path, text }) => `${path} ${text}`)
      .join(", ")}`,
  );
}
