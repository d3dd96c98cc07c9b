import type { Credentials } from "./credentials.ts";
import { NODE_ADDRESS, SERVICE_NETWORK } from "./layout.ts";

type Flags = Record<string, string | number | boolean>;

export const toArguments = (flags: Flags): string[] =>
  Object.entries(flags).map(([name, value]) => `--${name}=${value}`);

/**
 * Unix sockets in the sandbox's folder, which is every program's working directory: no other user and no pod can reach
 * them. etcd wants even a socket's name to look like host:port.
 */
export const ETCD_SOCKET = "etcd:2379";
const ETCD_URL = `unix://${ETCD_SOCKET}`;
const ETCD_PEER_URL = "unix://etcd:2380";

export function etcdArguments(): string[] {
  return toArguments({
    "data-dir": "etcd",
    "listen-client-urls": ETCD_URL,
    "advertise-client-urls": ETCD_URL,
    "listen-peer-urls": ETCD_PEER_URL,
    "initial-advertise-peer-urls": ETCD_PEER_URL,
    "initial-cluster": `default=${ETCD_PEER_URL}`,
    "enable-grpc-gateway": false,
    "unsafe-no-fsync": true,
    "quota-backend-bytes": 4_000_000_000,
    // The only member still waits out an election before it serves.
    "heartbeat-interval": 20,
    "election-timeout": 200,
  });
}

export interface ApiServerSettings {
  credentials: Credentials;
  port: number;
  /** In a network of its own, it also listens where pods can reach it. */
  privateNetwork: boolean;
  controllers: boolean;
}

export function apiServerArguments({ credentials, port, privateNetwork, controllers }: ApiServerSettings): string[] {
  const { authority, apiServer, kubeletClient, frontProxy } = credentials;
  return toArguments({
    "etcd-servers": ETCD_URL,
    "bind-address": privateNetwork ? "0.0.0.0" : "127.0.0.1",
    "secure-port": port,
    "advertise-address": privateNetwork ? NODE_ADDRESS : "127.0.0.1",
    // Endpoints may not hold a loopback address.
    "endpoint-reconciler-type": "none",
    "service-cluster-ip-range": SERVICE_NETWORK,
    "tls-cert-file": apiServer.certFile,
    "tls-private-key-file": apiServer.keyFile,
    "client-ca-file": authority.certFile,
    "token-auth-file": credentials.tokenFile,
    "authorization-mode": "Node,RBAC",
    "allow-privileged": true,
    "service-account-issuer": "https://kubernetes.default.svc",
    "service-account-key-file": credentials.serviceAccountKeyFile,
    "service-account-signing-key-file": credentials.serviceAccountKeyFile,
    "kubelet-preferred-address-types": "InternalIP",
    "kubelet-certificate-authority": authority.certFile,
    "kubelet-client-certificate": kubeletClient.certFile,
    "kubelet-client-key": kubeletClient.keyFile,
    "proxy-client-cert-file": frontProxy.certFile,
    "proxy-client-key-file": frontProxy.keyFile,
    "requestheader-client-ca-file": frontProxy.authorityFile,
    "requestheader-username-headers": "X-Remote-User",
    "requestheader-group-headers": "X-Remote-Group",
    "requestheader-extra-headers-prefix": "X-Remote-Extra-",
    // Nothing routes Service addresses, and on the host's network they may belong to someone else.
    "enable-aggregator-routing": true,
    // With no controller to make service accounts, this plugin would refuse every pod.
    ...(!controllers && { "disable-admission-plugins": "ServiceAccount" }),
  });
}

const LONE_CONTROLLER: Flags = { "leader-elect": false, "secure-port": 0, "kube-api-qps": 200, "kube-api-burst": 400 };

export function controllerManagerArguments(credentials: Credentials): string[] {
  return toArguments({
    ...LONE_CONTROLLER,
    kubeconfig: credentials.kubeconfigs.controllerManager,
    "service-account-private-key-file": credentials.serviceAccountKeyFile,
    "root-ca-file": credentials.authority.certFile,
    "cluster-signing-cert-file": credentials.authority.certFile,
    "cluster-signing-key-file": credentials.authority.keyFile,
    // It creates this folder, by default under /usr.
    "flex-volume-plugin-dir": "volume-plugins",
    // A new node takes no pods until this check has seen it ready.
    "node-monitor-period": "1s",
  });
}

export function schedulerArguments(credentials: Credentials): string[] {
  return toArguments({ ...LONE_CONTROLLER, kubeconfig: credentials.kubeconfigs.scheduler });
}
