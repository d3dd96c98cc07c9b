// Brings the checkout up to date, then runs `quarterdeck serve` with the arguments given.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ensureDependencies } from "./lib/dependencies.mjs";
import { ensureBuild } from "./lib/freshness.mjs";
import { dist } from "./lib/project.mjs";

ensureDependencies();
ensureBuild();

// npm moves to the checkout's root, but a relative --kubeconfig is meant from where the user stands.
if (process.env.npm_lifecycle_event === "start" && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

// In this process, so that there is no child to pass signals to, or to leave behind.
const command = join(dist, "quarterdeck.js");
process.argv.splice(1, 1, command, "serve");
await import(pathToFileURL(command).href);
