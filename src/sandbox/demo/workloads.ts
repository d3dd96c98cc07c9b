import type { Container } from "../../model/object.ts";
import { BUSYBOX_IMAGE } from "../layout.ts";
import { SIMULATION } from "../simulated-node/script.ts";

export const DEMO_NAMESPACE = "demo";

const WEB_SCRIPT = String.raw`httpd -p 8080 -h /www
echo "listening on :8080"
n=0
while sleep 1; do
  n=$((n + 1))
  case $((n % 10)) in
    4) printf '\033[33mWARN\033[0m  GET /search 200 %dms slow query\n' $((800 + RANDOM % 400)) ;;
    9) printf '\033[1;31mERROR\033[0m POST /checkout 502 payments is unavailable\n' ;;
    1 | 6) echo "request $n served by $HOSTNAME" ;;
    *) printf '\033[32mINFO\033[0m  GET /products/%d 200 %dms\n' $((RANDOM % 500)) $((2 + RANDOM % 30)) ;;
  esac
done`;

const PAYMENTS_SCRIPT = `echo "payments 2.4.1 starting"
echo "connecting to the ledger at ledger.demo:5432"
sleep 1
echo "FATAL: cannot connect to ledger.demo:5432: connection refused" >&2
exit 1`;

const everySeconds = (seconds: number, message: string) => `while true; do echo "${message}"; sleep ${seconds}; done`;

const metadata = (name: string) => ({ name, namespace: DEMO_NAMESPACE, labels: { app: name } });

function podSpec(name: string, script: string, container: Partial<Container> = {}) {
  return {
    // A shell that is process 1 ignores SIGTERM.
    terminationGracePeriodSeconds: 1,
    containers: [
      {
        name,
        image: BUSYBOX_IMAGE,
        command: ["sh", "-c", script],
        resources: { requests: { cpu: "10m", memory: "16Mi" }, limits: { memory: "64Mi" } },
        ...container,
      },
    ],
  };
}

function workload(kind: string, name: string, pod: object, spec: object = {}) {
  const labels = { app: name };
  return {
    apiVersion: "apps/v1",
    kind,
    metadata: metadata(name),
    spec: { ...spec, selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
  };
}

const web = [
  {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: metadata("web-content"),
    data: { "index.html": "<!doctype html>\n<title>Demo shop</title>\n<h1>Hello from the Quarterdeck demo</h1>\n" },
  },
  {
    apiVersion: "v1",
    kind: "Secret",
    metadata: metadata("web-session"),
    stringData: { key: "only-a-demo" },
  },
  workload(
    "Deployment",
    "web",
    {
      ...podSpec("web", WEB_SCRIPT, {
        ports: [{ name: "http", containerPort: 8080 }],
        env: [{ name: "SESSION_KEY", valueFrom: { secretKeyRef: { name: "web-session", key: "key" } } }],
        volumeMounts: [{ name: "content", mountPath: "/www" }],
        readinessProbe: { httpGet: { path: "/", port: "http" }, periodSeconds: 2, timeoutSeconds: 5 },
      }),
      volumes: [{ name: "content", configMap: { name: "web-content" } }],
    },
    { replicas: 2 },
  ),
  {
    apiVersion: "v1",
    kind: "Service",
    metadata: metadata("web"),
    spec: { selector: { app: "web" }, ports: [{ name: "http", port: 80, targetPort: "http" }] },
  },
];

const cache = [
  {
    apiVersion: "v1",
    kind: "Service",
    metadata: metadata("cache"),
    spec: { clusterIP: "None", selector: { app: "cache" } },
  },
  workload("StatefulSet", "cache", podSpec("cache", everySeconds(10, "snapshot saved")), {
    replicas: 1,
    serviceName: "cache",
  }),
];

const agent = workload("DaemonSet", "node-agent", podSpec("agent", everySeconds(15, "load $(cat /proc/loadavg)")));

const report = {
  apiVersion: "batch/v1",
  kind: "CronJob",
  metadata: metadata("report"),
  spec: {
    schedule: "* * * * *",
    concurrencyPolicy: "Forbid",
    successfulJobsHistoryLimit: 2,
    jobTemplate: {
      spec: {
        template: {
          metadata: { labels: { app: "report" } },
          spec: { ...podSpec("report", 'echo "counting orders"; sleep 2; echo "report sent"'), restartPolicy: "Never" },
        },
      },
    },
  },
};

const crashLooping = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: {
    ...metadata("payments"),
    annotations: {
      [SIMULATION.exitCode]: "1",
      [SIMULATION.message]: "FATAL: cannot connect to ledger.demo:5432: connection refused",
    },
  },
  spec: podSpec("payments", PAYMENTS_SCRIPT, { terminationMessagePolicy: "FallbackToLogsOnError" }),
};

const missingConfigMap = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: metadata("mailer"),
  spec: podSpec("mailer", everySeconds(10, "the outbox is empty"), {
    envFrom: [{ configMapRef: { name: "mailer-config" } }],
  }),
};

export const DEMO_WORKLOADS = [...web, ...cache, agent, report, crashLooping, missingConfigMap];
