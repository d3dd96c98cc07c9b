/** What one user may see of one resource. Only the access gate makes these, and no cache can be read without one. */
export interface Scope {
  readonly resource: string;
  /** The user may list across the cluster, even if they asked for less. */
  readonly clusterWide: boolean;
  /** The namespaces that were asked for and are allowed. */
  readonly namespaces: "all" | ReadonlySet<string>;
  /** Those that were asked for by name and are not. */
  readonly deniedNamespaces: readonly string[];
}
