import type { App, Inquire } from "../app.ts";

export function addStreamsRoutes(_app: App, _inquire: Inquire): void {}
