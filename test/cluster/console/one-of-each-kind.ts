import { execFileSync } from "node:child_process";
import { grant, object, podSpec } from "../../support/objects.ts";

/** An object of each built-in kind that the demo and the control plane leave empty. None affects other tests. */
export function oneOfEachKind(namespace: string, keyFile: string) {
  const local = (apiVersion: string, kind: string, rest: object = {}) =>
    object(apiVersion, kind, { namespace, name: "sample" }, rest);
  const global = (apiVersion: string, kind: string, rest: object = {}) =>
    object(apiVersion, kind, { name: namespace }, rest);
  const labels = { app: "sample" };
  const template = { metadata: { labels }, spec: podSpec("true", { schedulerName: "nobody" }) };
  const jobSpec = { template: { ...template, spec: { ...template.spec, restartPolicy: "Never" } } };
  const selector = { matchLabels: labels };
  const storage = { accessModes: ["ReadWriteOnce"], storageClassName: namespace };
  const webhooks = [
    {
      name: "none.example.com",
      clientConfig: { url: "https://127.0.0.1:1" },
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
    },
  ];
  const noRule = {
    apiGroups: ["none.example.com"],
    apiVersions: ["v1"],
    operations: ["CREATE"],
    resources: ["nothings"],
  };
  const devices = { requests: [{ name: "one", exactly: { deviceClassName: namespace } }] };
  const request = execFileSync("openssl", ["req", "-new", "-key", keyFile, "-subj", "/CN=sample"]).toString("base64");
  const admission = "admissionregistration.k8s.io/v1";

  return [
    ...grant("nobody", namespace, { resources: ["pods"], verbs: ["get"] }),
    local("v1", "Secret", { stringData: { key: "value" } }),
    local("v1", "LimitRange", { spec: { limits: [{ type: "PersistentVolumeClaim", max: { storage: "9Gi" } }] } }),
    local("v1", "ResourceQuota", { spec: { hard: { pods: "99", "requests.storage": "9Gi" } } }),
    local("v1", "PodTemplate", { template }),
    local("v1", "ReplicationController", { spec: { replicas: 1, selector: labels, template } }),
    local("v1", "PersistentVolumeClaim", { spec: { ...storage, resources: { requests: { storage: "1Gi" } } } }),
    local("v1", "Event", {
      involvedObject: { kind: "Secret", name: "sample", namespace },
      message: "first line, naïve\nsecond line",
      firstTimestamp: "2020-01-01T00:00:00Z",
      lastTimestamp: new Date(Date.now() - 200_000).toISOString(),
      count: 7,
    }),
    local("batch/v1", "Job", { spec: jobSpec }),
    local("coordination.k8s.io/v1", "Lease", { spec: { holderIdentity: "someone" } }),
    local("policy/v1", "PodDisruptionBudget", { spec: { maxUnavailable: "50%", selector } }),
    local("autoscaling/v2", "HorizontalPodAutoscaler", {
      spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "absent" } },
    }),
    local("networking.k8s.io/v1", "NetworkPolicy", { spec: { podSelector: selector } }),
    local("networking.k8s.io/v1", "Ingress", {
      spec: { defaultBackend: { service: { name: "web", port: { number: 80 } } } },
    }),
    local("storage.k8s.io/v1", "CSIStorageCapacity", { storageClassName: namespace, capacity: "1Gi" }),
    local("resource.k8s.io/v1", "ResourceClaim", { spec: { devices } }),
    local("resource.k8s.io/v1", "ResourceClaimTemplate", { spec: { spec: { devices } } }),
    global("v1", "PersistentVolume", {
      spec: { ...storage, capacity: { storage: "2Gi" }, hostPath: { path: "/unused" } },
    }),
    global(admission, "MutatingWebhookConfiguration", { webhooks }),
    global(admission, "ValidatingWebhookConfiguration", { webhooks }),
    global(admission, "ValidatingAdmissionPolicy", {
      spec: { matchConstraints: { resourceRules: [noRule] }, validations: [{ expression: "true" }] },
    }),
    global(admission, "ValidatingAdmissionPolicyBinding", {
      spec: { policyName: namespace, validationActions: ["Warn"] },
    }),
    global("certificates.k8s.io/v1", "CertificateSigningRequest", {
      spec: { request, signerName: "example.com/none", usages: ["client auth"], expirationSeconds: 3600 },
    }),
    global("networking.k8s.io/v1", "IngressClass", { spec: { controller: "example.com/none" } }),
    global("node.k8s.io/v1", "RuntimeClass", { handler: "none" }),
    global("resource.k8s.io/v1", "DeviceClass", { spec: {} }),
    global("resource.k8s.io/v1", "ResourceSlice", {
      spec: {
        driver: "none.example.com",
        allNodes: true,
        pool: { name: "pool", generation: 1, resourceSliceCount: 1 },
      },
    }),
    global("storage.k8s.io/v1", "StorageClass", { provisioner: "example.com/none" }),
    global("storage.k8s.io/v1", "CSIDriver", { spec: {} }),
    global("storage.k8s.io/v1", "CSINode", { spec: { drivers: [] } }),
    global("storage.k8s.io/v1", "VolumeAttributesClass", {
      driverName: "none.example.com",
      parameters: { speed: "high" },
    }),
    global("storage.k8s.io/v1", "VolumeAttachment", {
      spec: { attacher: "none.example.com", nodeName: "absent", source: { persistentVolumeName: "absent" } },
    }),
  ];
}
