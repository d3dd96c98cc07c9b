import { useSyncExternalStore } from "react";
import { Listeners } from "../../model/listeners.ts";
import type { ShellSession } from "./shell-session.ts";

/** Ended shells are kept, so that their output can still be read, but only the latest few. */
const MAX_ENDED = 4;

export interface ShellTarget {
  cluster: string;
  namespace: string;
  name: string;
  /** The pod's, so that a namesake does not inherit its shell. */
  uid: string;
  container: string;
}

// Outside React, so that a shell goes on while the user looks at other pages.
const sessions = new Map<string, ShellSession>();
const changes = new Listeners();
let running: ShellSession[] = [];

export const shellKey = ({ cluster, uid, container }: ShellTarget) => JSON.stringify([cluster, uid, container]);

const subscribe = (listener: () => void) => changes.add(listener);
const confirmLeaving = (event: Event) => event.preventDefault();

function publish(): void {
  running = [...sessions.values()].filter(({ isRunning }) => isRunning);
  if (running.length > 0) addEventListener("beforeunload", confirmLeaving);
  else removeEventListener("beforeunload", confirmLeaving);
  changes.notify();
}

/** Makes a session unless this container has one. */
export function keepShell(target: ShellTarget, create: () => ShellSession): void {
  if (sessions.has(shellKey(target))) return;
  for (const [key, ended] of [...sessions].filter(([, { isRunning }]) => !isRunning).slice(0, -MAX_ENDED)) {
    ended.dispose();
    sessions.delete(key);
  }
  const session = create();
  sessions.set(shellKey(target), session);
  session.changes.add(publish);
  publish();
}

export function useShell(target: ShellTarget): ShellSession | undefined {
  return useSyncExternalStore(subscribe, () => sessions.get(shellKey(target)));
}

export function useRunningShells(): ShellSession[] {
  return useSyncExternalStore(subscribe, () => running);
}
