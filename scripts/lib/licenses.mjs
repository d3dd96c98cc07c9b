import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "./project.mjs";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LEGAL_FILE = /^(?:licen[cs]e|copying|notice)(?:[-._].*)?$/i;

function describePackage(folder) {
  const { name, version, license = "see below" } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && LEGAL_FILE.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  const body = texts.length > 0 ? texts.join("\n\n") : `The package declares ${license}, and ships no licence text.`;
  return `## ${name} ${version} (${license})\n\n${body}\n`;
}

/** The licences and notices of every package that one of `bundledFiles` belongs to, as Markdown. */
export function describeLicenses(bundledFiles) {
  const folders = bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file.replaceAll("\\", "/"))?.[0] ?? []);
  const sections = new Set([...new Set(folders)].map((folder) => describePackage(resolve(root, folder))));
  const sorted = [...sections].sort((a, b) => a.localeCompare(b, "en"));
  return ["# Third-party licences\n\nQuarterdeck's command and pages contain these packages.\n", ...sorted].join("\n");
}
