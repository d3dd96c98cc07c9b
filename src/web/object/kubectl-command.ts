import type { ObjectAddress } from "../../contract/common.ts";

/** One word of a POSIX shell, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** The command that does `verb` to one object. It names the context, so it does not depend on the current one. */
export function kubectlCommand(verb: string, address: ObjectAddress, cluster: string, flags: string[] = []): string {
  const { resource, namespace, name } = address;
  // Joined to its resource, a name that starts with a hyphen cannot be taken for a flag.
  const words = [
    verb,
    `${resource}/${name}`,
    ...(namespace ? ["-n", namespace] : []),
    `--context=${cluster}`,
    ...flags,
  ];
  return ["kubectl", ...words.map(shellWord)].join(" ");
}
