export const KUBERNETES_VERSION = "1.34.3";

export type ProgramName =
  | "etcd"
  | "kube-apiserver"
  | "kubectl"
  | "kube-controller-manager"
  | "kube-scheduler"
  | "kubelet";

export const BARE_PROGRAMS: ProgramName[] = ["etcd", "kube-apiserver", "kubectl"];
export const CONTROLLER_PROGRAMS: ProgramName[] = ["kube-controller-manager", "kube-scheduler"];

/** An install is always whole, so that one cached folder serves every kind of sandbox. */
export const INSTALLED_PROGRAMS: ProgramName[] = [
  ...BARE_PROGRAMS,
  ...CONTROLLER_PROGRAMS,
  ...(process.platform === "linux" ? (["kubelet"] as const) : []),
];
