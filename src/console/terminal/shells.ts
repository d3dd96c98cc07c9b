import { StatusError } from "../../model/errors.ts";
import { runBriefly, type Container } from "./container.ts";

export interface Shell {
  name: string;
  /** Ends at once, with 0, if the shell is there. */
  probe: string[];
  start: string[];
  /** Does to that process what closing a terminal's window does. */
  hangUp?(processId: string): string[];
}

/** A control sequence that terminals ignore, in which a shell tells us its process id before it starts. */
const ANNOUNCE = String.raw`printf '\033]7700;%s\007' $$`;
const ANNOUNCEMENT = /\]7700;(\d{1,10})\D/;

const posix = (...program: string[]): Shell => ({
  name: program.join(" "),
  probe: [...program, "-c", "exit 0"],
  start: [...program, "-c", `${ANNOUNCE}; export TERM="\${TERM:-xterm}"; exec "$@"`, "sh", ...program],
  hangUp: (processId) => [...program, "-c", 'kill -HUP "$1"', "sh", processId],
});

const windows = (name: string, ...exit: string[]): Shell => ({ name, probe: [name, ...exit], start: [name] });

const SHELLS = [
  posix("bash"),
  posix("sh"),
  // For an image whose PATH leaves it out.
  posix("/bin/sh"),
  posix("ash"),
  posix("busybox", "sh"),
  windows("powershell.exe", "-Command", "exit"),
  windows("cmd.exe", "/c", "exit"),
];

/** Each is tried without a terminal first: on some runtimes, a missing program looks like one that ran and failed. */
export async function findShell(container: Container, signal: AbortSignal): Promise<Shell> {
  for (const shell of SHELLS) {
    if ((await runBriefly(container, shell.probe, signal))?.code === 0) return shell;
  }
  const tried = SHELLS.map(({ name }) => name).join(", ");
  throw new StatusError(404, "NoShell", `None of these could be started: ${tried}.`);
}

export function announcedProcessId(firstOutput: string): string | undefined {
  const id = ANNOUNCEMENT.exec(firstOutput)?.[1];
  // To `kill`, 0 is a whole group, and 1 is the container itself.
  return Number(id) > 1 ? id : undefined;
}
