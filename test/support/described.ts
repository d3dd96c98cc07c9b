// Objects that use most of what `kubectl describe` prints. None of their pods is ever scheduled.
import { IMAGE, object } from "./objects.ts";

export function richPodSpec() {
  const fromConfig = { configMapKeyRef: { name: "settings", key: "mode" } };
  return {
    schedulerName: "nobody",
    serviceAccountName: "default",
    terminationGracePeriodSeconds: 0,
    imagePullSecrets: [{ name: "registry" }],
    nodeSelector: { disk: "ssd" },
    securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
    tolerations: [{ key: "dedicated", value: "shop", effect: "NoSchedule" }],
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: "zone",
        whenUnsatisfiable: "ScheduleAnyway",
        labelSelector: { matchLabels: { app: "shop" } },
      },
    ],
    initContainers: [{ name: "proxy", image: "localhost/proxy:2", restartPolicy: "Always" }],
    containers: [
      {
        name: "main",
        image: IMAGE,
        command: ["httpd", "-f", "-p", "8080"],
        ports: [{ name: "http", containerPort: 8080 }],
        resources: { requests: { cpu: "100m", memory: "64Mi" }, limits: { memory: "128Mi" } },
        envFrom: [{ prefix: "DB_", secretRef: { name: "database", optional: true } }],
        env: [
          { name: "GREETING", value: "hello" },
          { name: "MODE", valueFrom: fromConfig },
          { name: "PASSWORD", valueFrom: { secretKeyRef: { name: "database", key: "password" } } },
          { name: "POD", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } },
          { name: "MEMORY", valueFrom: { resourceFieldRef: { resource: "limits.memory" } } },
        ],
        readinessProbe: { httpGet: { path: "/ready", port: "http" }, initialDelaySeconds: 5 },
        livenessProbe: { exec: { command: ["test", "-e", "/tmp"] } },
        volumeMounts: [
          { name: "data", mountPath: "/data" },
          { name: "settings", mountPath: "/etc/mode", subPath: "mode", readOnly: true },
        ],
      },
    ],
    volumes: [
      { name: "data", persistentVolumeClaim: { claimName: "data" } },
      { name: "settings", configMap: { name: "settings" } },
      { name: "scratch", emptyDir: { medium: "Memory", sizeLimit: "16Mi" } },
    ],
  };
}

/** The volume is named after the namespace. */
export function describedObjects(namespace: string) {
  const make = (apiVersion: string, kind: string, name: string, rest: object, labels = {}) =>
    object(apiVersion, kind, { namespace, name, labels }, rest);
  const labels = { app: "shop" };
  const template = { metadata: { labels }, spec: richPodSpec() };
  const storage = { accessModes: ["ReadWriteOnce"], storageClassName: "" };
  const backend = (name: string, port: object) => ({ service: { name, port } });
  const zones = { matchExpressions: [{ key: "zone", operator: "In", values: ["a", "b"] }] };
  const batch = { template: { spec: { ...richPodSpec(), restartPolicy: "Never" } } };
  return [
    make("v1", "ConfigMap", "settings", { data: { mode: "fast" }, immutable: true }),
    make("v1", "Secret", "database", { stringData: { password: "correct-horse" } }),
    make("apps/v1", "Deployment", "shop", { spec: { replicas: 2, selector: { matchLabels: labels }, template } }),
    make("apps/v1", "StatefulSet", "ledger", {
      spec: {
        replicas: 0,
        serviceName: "shop",
        selector: { matchLabels: { app: "ledger" } },
        template: { ...template, metadata: { labels: { app: "ledger" } } },
        volumeClaimTemplates: [
          { metadata: { name: "books" }, spec: { ...storage, resources: { requests: { storage: "2Gi" } } } },
        ],
      },
    }),
    make("batch/v1", "CronJob", "report", {
      spec: {
        schedule: "30 2 1 1 *",
        timeZone: "Europe/Oslo",
        concurrencyPolicy: "Forbid",
        jobTemplate: { spec: batch },
      },
    }),
    make("v1", "Service", "shop", {
      spec: {
        type: "NodePort",
        selector: labels,
        sessionAffinity: "ClientIP",
        ports: [{ name: "web", port: 80, targetPort: "http" }],
      },
    }),
    make("v1", "Service", "legacy", { spec: { ports: [{ name: "web", port: 80 }] } }),
    make(
      "discovery.k8s.io/v1",
      "EndpointSlice",
      "legacy-1",
      {
        addressType: "IPv4",
        ports: [{ name: "web", port: 8080 }],
        endpoints: [
          { addresses: ["192.0.2.10"], conditions: { ready: true }, zone: "a" },
          { addresses: ["192.0.2.11"], conditions: { ready: false } },
        ],
      },
      { "kubernetes.io/service-name": "legacy" },
    ),
    make("networking.k8s.io/v1", "Ingress", "shop", {
      spec: {
        ingressClassName: "edge",
        defaultBackend: backend("shop", { name: "web" }),
        tls: [{ hosts: ["shop.example.com"], secretName: "shop-tls" }],
        rules: [
          {
            host: "shop.example.com",
            http: { paths: [{ path: "/old", pathType: "Prefix", backend: backend("legacy", { number: 80 }) }] },
          },
          {
            host: "*.example.com",
            http: { paths: [{ path: "/", pathType: "Exact", backend: backend("gone", { number: 80 }) }] },
          },
        ],
      },
    }),
    object(
      "v1",
      "PersistentVolume",
      { name: namespace },
      {
        spec: {
          ...storage,
          capacity: { storage: "1Gi" },
          csi: {
            driver: "disk.example.com",
            volumeHandle: "vol-1",
            fsType: "ext4",
            volumeAttributes: { tier: "gold" },
          },
          mountOptions: ["noatime"],
          claimRef: { namespace, name: "data" },
          nodeAffinity: { required: { nodeSelectorTerms: [zones] } },
        },
      },
    ),
    make("v1", "PersistentVolumeClaim", "data", {
      spec: { ...storage, volumeName: namespace, resources: { requests: { storage: "1Gi" } } },
    }),
    make("autoscaling/v2", "HorizontalPodAutoscaler", "shop", {
      spec: {
        scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "shop" },
        minReplicas: 2,
        maxReplicas: 9,
        metrics: [
          { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 70 } } },
          {
            type: "External",
            external: { metric: { name: "queue_depth" }, target: { type: "AverageValue", averageValue: "30" } },
          },
        ],
        behavior: {
          scaleDown: { stabilizationWindowSeconds: 120, policies: [{ type: "Pods", value: 1, periodSeconds: 60 }] },
        },
      },
    }),
    make("v1", "LimitRange", "defaults", {
      spec: {
        limits: [{ type: "Container", max: { cpu: "2" }, default: { cpu: "500m" }, defaultRequest: { cpu: "50m" } }],
      },
    }),
    make("v1", "ResourceQuota", "budget", {
      spec: { hard: { "count/ingresses.networking.k8s.io": "4", "requests.storage": "10Gi" } },
    }),
  ];
}
