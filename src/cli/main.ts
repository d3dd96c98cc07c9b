#!/usr/bin/env node
import { Command, Option } from "commander";
import type { SandboxFlags } from "./sandbox.ts";

declare const QUARTERDECK_VERSION: string;

const program = new Command("quarterdeck").version(QUARTERDECK_VERSION);

program
  .command("sandbox")
  .description("run a throw-away local cluster")
  .argument("[command...]", "after --, a command to run with KUBECONFIG set; the cluster ends with it")
  .option("--demo", "create the demo's workloads")
  .addOption(
    new Option("--node <kind>", "auto is a real node where one can run").choices(["auto", "simulated", "none"]),
  )
  .addOption(new Option("--bare", "only etcd and the API server").conflicts("node"))
  .action(async (command: string[], flags: SandboxFlags) => {
    process.exitCode = await (await import("./sandbox.ts")).runSandbox(command, flags);
  });

await program.parseAsync();
