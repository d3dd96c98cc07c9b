import type { App, Inquire } from "../app.ts";

export function addDashboardRoutes(_app: App, _inquire: Inquire): void {}
