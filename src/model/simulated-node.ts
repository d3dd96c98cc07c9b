/** Marks the sandbox's stand-in for a node, whose pods do not really run. */
export const SIMULATED_NODE_LABEL = "quarterdeck.dev/simulated";
