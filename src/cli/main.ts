#!/usr/bin/env node
import { Command } from "commander";

declare const QUARTERDECK_VERSION: string;

const program = new Command("quarterdeck").version(QUARTERDECK_VERSION);

await program.parseAsync();
