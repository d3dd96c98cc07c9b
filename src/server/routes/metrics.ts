import type { App, Inquire } from "../app.ts";

export function addMetricsRoutes(_app: App, _inquire: Inquire): void {}
