/** The name of the context, of the cluster and of its one node. */
export const SANDBOX_NAME = "sandbox";

/** A real node has this address in its private network. A simulated one only claims it. */
export const NODE_ADDRESS = "10.200.0.1";
export const POD_NETWORK = "10.244.0.0/16";
export const SERVICE_NETWORK = "10.96.0.0/16";
export const API_SERVICE_ADDRESS = "10.96.0.1";

/** The one image that a real node has for pods. */
export const BUSYBOX_IMAGE = "localhost/busybox:1";
