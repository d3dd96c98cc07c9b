import type { App, Inquire } from "../app.ts";

export function addOperationsRoutes(_app: App, _inquire: Inquire): void {}
