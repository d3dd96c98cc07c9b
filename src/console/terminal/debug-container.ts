import { randomBytes } from "node:crypto";
import type { DebugContainer, DebugRequest } from "../../contract/terminal.ts";
import { readText, requestJson } from "../../kube/client.ts";
import { PODS, resourcePath } from "../../kube/paths.ts";
import { notFound, StatusError } from "../../model/errors.ts";
import type { Container, Pod } from "../../model/object.ts";
import { defaultContainer, hasFinished } from "../../model/pod.ts";
import type { Inquiry } from "../inquiry.ts";
import { replaced } from "../operations/target.ts";
import { refuseSimulated } from "../resources/pod.ts";

/** The user of distroless images, which are the usual reason to debug this way. */
const NON_ROOT_USER = 65_532;

/** Adds an ephemeral container that sees the target's processes. Kubernetes has no way to remove one. */
export async function addDebugContainer(
  inquiry: Inquiry,
  address: { namespace: string; name: string },
  request: DebugRequest,
): Promise<DebugContainer> {
  const { client, signal } = inquiry;
  const pod = await requestJson<Pod>(client, { path: resourcePath(PODS, address), signal });
  if (request.uid && request.uid !== pod.metadata.uid) {
    throw replaced({ kind: await inquiry.kind("pods"), name: address.name });
  }
  await refuseSimulated(client, pod, "terminals", signal);
  if (hasFinished(pod.status)) {
    throw new StatusError(409, "NotRunning", `The pod ${address.name} has ended, so no container can start in it.`);
  }
  const targetName = request.target ?? defaultContainer(pod);
  const target = [pod.spec?.containers, pod.spec?.initContainers].flat().find((each) => each?.name === targetName);
  if (!target) throw notFound(`The pod ${address.name} has no container ${targetName} that can be debugged.`);

  const container = {
    name: `debugger-${randomBytes(3).toString("hex")}`,
    image: request.image,
    targetContainerName: target.name,
    // These keep the image's own shell waiting, and so the container running.
    stdin: true,
    tty: true,
    securityContext: debugSecurityContext(pod, target),
  };
  const answer = await client.request({
    method: "PATCH",
    path: resourcePath(PODS, { ...address, subresource: "ephemeralcontainers" }),
    contentType: "application/strategic-merge-patch+json",
    body: { metadata: { uid: pod.metadata.uid }, spec: { ephemeralContainers: [container] } },
  });
  await readText(answer);
  return { container: container.name };
}

/** The target's user and restrictions: a policy that admitted it admits this, and its files under /proc can be read. */
export function debugSecurityContext({ spec }: Pod, target: Container): Container["securityContext"] {
  const { runAsUser, runAsGroup, runAsNonRoot, allowPrivilegeEscalation, capabilities, seccompProfile } =
    target.securityContext ?? {};
  // A debugging image usually runs as root, and would not be started.
  const needsUser = (runAsNonRoot ?? spec?.securityContext?.runAsNonRoot) && !spec?.securityContext?.runAsUser;
  return {
    runAsUser: runAsUser ?? (needsUser ? NON_ROOT_USER : undefined),
    runAsGroup,
    runAsNonRoot,
    allowPrivilegeEscalation,
    capabilities,
    seccompProfile,
  };
}
