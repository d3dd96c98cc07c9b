import type { App, Inquire } from "../app.ts";

export function addDeployRoutes(_app: App, _inquire: Inquire): void {}
