/** How a slow step reports, and how it is cancelled. */
export interface Progress {
  onProgress(this: void, message: string): void;
  signal?: AbortSignal | undefined;
}

/** Announces a step that is silent for long, and shows that it is still going. */
export async function withHeartbeat<Result>(
  progress: Progress,
  message: string,
  step: () => Promise<Result>,
): Promise<Result> {
  const startedMs = performance.now();
  progress.onProgress(message);
  const timer = setInterval(
    () => progress.onProgress(`${message} (${Math.round((performance.now() - startedMs) / 1000)} s)`),
    10_000,
  );
  try {
    return await step();
  } finally {
    clearInterval(timer);
  }
}
